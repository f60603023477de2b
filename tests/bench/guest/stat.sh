# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/stat.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

# median COMMAND...: the nanoseconds of five runs.
median()
{
	for _ in 1 2 3 4 5; do
		timed "$@" 2>&1
	done | sort -n | sed -n '3s/ .*//p'
}

# repeat COUNT MILLISECONDS: the steps of that many sections named "a".
repeat()
{
	seq "$1" | sed "s|.*|+a $2 -a|"
}

# Each group has a higher id than any before it.
groups_made()
{
	awk -F '\t' '$1 + 0 > most { most = $1 + 0 } END { print most }' $SNAPSHOT
}

# run_sections COUNT: in one program. Sets $READS and $MADE.
run_sections()
{
	local before

	before=$(groups_made)
	# shellcheck disable=SC2046 # a step a word
	count_reads sections $(repeat "$1" 1) >/dev/null
	MADE=$(($(groups_made) - before))
}

# errors_of MILLISECONDS: the median and the worst of 21 sections against the device's 4 W, in
# percent. An interrupt, or the emulator's turn at another CPU, can truly lengthen any one.
errors_of()
{
	# shellcheck disable=SC2046 # a step a word
	sections $(repeat 21 "$1") |
		awk -v ms="$1" '{ error = $2 / (0.004 * ms) * 100 - 100
				  printf "%09.4f\n", error < 0 ? -error : error }' | sort |
		awk 'NR == 11 { median = $1 } END { if (NR == 21) print median + 0, $1 + 0 }'
}

start
target 'aet stat adds to a command' \
	"($(median aet stat -o /dev/null true) - $(median true)) / 1e6" 8.8 'emulated ms'

run_sections 1
first_reads=$READS first_made=$MADE
expect "$MADE" 1 'groups that the first section makes'
run_sections 101
# Twice the group's 36 counters and 8 loss counts, and three times the 8 clocks, make 112.
# Now and then a clock has not moved yet, and is read again.
target "A section's begin and end, after the first" "($READS - $first_reads) / 100" 113 'region reads'
target 'The same' "($MADE - $first_made) / 100" 0 mkdirs
for length in 10 5 2 1 0.1; do
	errors=$(errors_of $length)
	echo "A section of $length ms is off by ${errors% *}% at the median, and ${errors#* }% at worst"
	[ $length != 5 ] || median_at_5=${errors% *}
done
target 'The median section of 5 ms is off by' "$median_at_5" 2 %
met_all_targets
