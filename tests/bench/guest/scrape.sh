# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/scrape.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh
set -e

ROW='%-28s %14s %14s %10s\n'

populate()
{
	seq 575 | sed "s|.*|$R/mon_groups/tenant-&.service|" | xargs mkdir
	cost fill
}

# row TITLE MOUNT
# shellcheck disable=SC2059 # ROW is the format
row()
{
	oobmsm control 0 reads 0
	oobmsm control 1 reads 0
	AET_MOUNT=$2 timed aet export 2>/tmp/cost >/tmp/page
	read -r instructions memory </tmp/cost
	expect "$(grep -c '^aet_.*_total{group="/mon_groups/' /tmp/page)" $((575 * 2 * 9)) samples
	printf "$ROW" "$1" "$instructions" \
		$(($(oobmsm control 0 reads) + $(oobmsm control 1 reads))) "$memory"
}

compare()
{
	local in_tree

	start
	populate
	aet export >/dev/null
	# shellcheck disable=SC2059
	printf "$ROW" 'aet export, 575 groups' instructions 'region reads' 'peak KiB'
	row "on Linux's own files" $LOWER
	in_tree=$instructions
	row 'on aetfs' $R
	awk "BEGIN { printf \"%.1f times fewer instructions (target: 20 M)\n\", $in_tree / $instructions }"
	expect_between "$instructions" 1 20000000 instructions
	expect_between "$memory" 1 9765 KiB
}

# memory_after SCRAPES FIELD
memory_after()
{
	for _ in $(seq "$1"); do
		wget -q -O /dev/null http://127.0.0.1:9788/metrics || return
	done
	awk -v field="$2:" '$1 == field { print $2 }' /proc/$!/status
}

serve()
{
	local early late

	start
	populate
	ip link set lo up
	aet export --listen --cache 0 2>/dev/null &
	eventually memory_after 1 VmHWM >/dev/null
	early=$(memory_after 9 VmHWM)
	late=$(memory_after 990 VmHWM)
	echo "aet export --listen: peak KiB after 10 scrapes $early, after 1,000 $late"
	expect_between "$late" 1 $((early + 256)) 'KiB, if flat'
	expect_between "$late" 1 9765 KiB
}

"$1"
