# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
#
# For the guests' parts of the benchmarks, in place of history.sh.
# shellcheck source=tests/rootfs/history.sh
. /history.sh
set -e

# target LABEL EXPRESSION LIMIT UNIT: print a figure beside the most that it may be.
# Zero means that nothing was measured, unless that is the limit.
target()
{
	awk -v label="$1" -v limit="$3" -v unit="$4" "BEGIN { figure = $2 }"'
		BEGIN {
			met = figure != "" && (limit > 0 ? figure > 0 && figure <= limit : figure == 0)
			printf "%-52s %10s %-14s %s: %s\n", label,
				sprintf(figure < 1000 ? "%.4g" : "%d", figure), unit,
				met ? "met" : "MISSED", limit
			exit !met
		}' || touch /tmp/missed
}

met_all_targets()
{
	[ ! -e /tmp/missed ]
}

# Of both packages, since boot.
region_reads()
{
	echo $(($(oobmsm control 0 reads) + $(oobmsm control 1 reads)))
}

# count_reads COMMAND...: as $READS.
count_reads()
{
	local before

	before=$(region_reads)
	"$@"
	READS=$(($(region_reads) - before))
}

# Use every RMID, with a month's counts.
populate()
{
	seq 575 | sed "s|.*|$R/mon_groups/tenant-&.service|" | xargs mkdir
	cost fill
}
