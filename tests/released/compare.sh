# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # jq expands these
#
# For the two tests of what is released. For each kind of interface they have a
# function describe_KIND, which uses the product and prints what it finds, one fact
# a line. The file KIND.facts holds what that printed for the release.

# For recording, past whatever collects a test's output.
exec 4>&1

# withdrawn FOLDER KIND: the patterns of the facts that need no longer be true.
withdrawn()
{
	sed -n "s/^$2  *//p" "$1/withdrawn"
}

# expect_facts FOLDER KIND: no fact was lost or changed, unless withdrawn. New ones are welcome.
expect_facts()
{
	local found

	found=$(set -e; "describe_$2")
	if [ -n "${RECORD:-}" ]; then
		printf '%s\n' "$found" | awk -v kind="$2" '!seen[$0]++ { print kind ".facts", $0 }' >&4
		return
	fi
	printf '%s\n' "$found" | WITHDRAWN=$(withdrawn "$1" "$2" | tr '\n' '|') awk -v file="$1/$2.facts" '
		{ found[$0] = 1 }
		END {
			while ((getline fact <file) > 0) {
				facts++
				if (!(fact in found) && fact !~ ENVIRON["WITHDRAWN"] "^$") {
					print "no longer true: " fact
					lost++
				}
			}
			if (!facts)
				print file " has no facts"
			exit lost || !facts
		}'
}

# status COMMAND-LINE: how it ends.
status()
{
	local status=0

	(eval "$1") >/dev/null 2>&1 </dev/null || status=$?
	printf '%s: status %s\n' "$1" $status
}

# members NAME: each member of the JSON on standard input, with its type. Null is an unknown number.
members()
{
	jq -r --arg name "$1" '
		(paths | select(last | type == "string")) as $path | getpath($path) as $value |
		"\($name): \($path | map(if type == "number" then "[]" else "." + . end) | join("")) " +
		if $path[-1] | IN("version", "type", "mode", "unit", "kind") then $value | tojson
		else $value | type | sub("null|number"; "number or null") end' | sort -u
}
