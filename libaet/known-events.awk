# SPDX-License-Identifier: MIT
#
# Turn the events of layout files into initializers of struct known_event.

$1 == "guid" { guid = $2 }

$1 == "event" {
	printf "{ { \"%s\", \"%s\", %d }, \"%s\", \"", $2, $3, $4, guid
	gsub(/["\\]/, "\\\\&")
	for (i = 5; i <= NF; i++)
		printf "%s%s", $i, i < NF ? " " : "\" },\n"
}
