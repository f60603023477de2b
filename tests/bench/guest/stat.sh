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

# error_of MILLISECONDS: the worst of 20 sections against the device's 4 W, in percent.
error_of()
{
	# shellcheck disable=SC2046 # a step a word
	sections $(repeat 20 "$1") | awk -v joules="$1" '
		BEGIN { joules *= 0.004 }
		{ error = $2 > joules ? $2 - joules : joules - $2; if (error > worst) worst = error }
		END { if (NR == 20) print 100 * worst / joules }'
}

start
target 'aet stat adds to a command' \
	"($(median aet stat -o /dev/null true) - $(median true)) / 1e6" 8 'emulated ms'

run_sections 1
first_reads=$READS first_made=$MADE
expect "$MADE" 1 'groups that the first section makes'
run_sections 101
# Twice the group's 36 counters and 8 loss counts, and three times the 8 clocks.
target "A section's begin and end, after the first" "($READS - $first_reads) / 100" 112 'region reads'
target 'The same' "($MADE - $first_made) / 100" 0 mkdirs
target 'The worst of 20 sections of 10 ms is off by' "$(error_of 10)" 2 %
for length in 5 2 1 0.1; do
	printf '%-52s %10.4g %%\n' "The same, of $length ms" "$(error_of $length)"
done
met_all_targets
