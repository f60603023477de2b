# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
#
# For guest tests of the aet command, in place of lib.sh.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

REPORT=/tmp/report
GATE=/tmp/gate
# What the emulated device charges a busy core.
WATTS=4

# measure [ARGUMENT]...: aet stat, with CSV in $REPORT.
measure()
{
	aet stat -x, -o $REPORT "$@"
}

# cell NAME [OFFSET]: the field so far from NAME in each row of $REPORT; by default its value.
cell()
{
	awk -F, -v name="$1" -v offset="${2:--2}" \
		'{ for (i = 1; i <= NF; i++) if ($i == name) print $(i + offset) }' $REPORT
}

# expect_status STATUS COMMAND...: what it says is left in $OUTPUT.
expect_status()
{
	local wanted="$1" status=0

	shift
	OUTPUT=$("$@" 2>&1) || status=$?
	expect $status "$wanted" "status of '$*' ($OUTPUT)"
}

# expect_refusal REGEX COMMAND...: status 125, and one line with a cause and a cure.
expect_refusal()
{
	local pattern="$1"

	shift
	expect_status 125 "$@"
	expect "$(echo "$OUTPUT" | wc -l)" 1 "lines of '$OUTPUT'"
	expect_match "$OUTPUT" '^aet: .*; '
	expect_match "$OUTPUT" "$pattern"
}

# expect_exit STATUS PID
expect_exit()
{
	local status=0

	wait "$2" || status=$?
	expect $status "$1" status
}

scratch_groups()
{
	local dir

	for dir in "$R"/mon_groups/aet-stat-* "$R"/*/mon_groups/aet-stat-*; do
		[ ! -d "$dir" ] || echo "$dir"
	done
}

expect_tidy()
{
	expect "$(scratch_groups)" '' 'groups left behind'
}

# holds COUNT: that many threads are being measured.
holds()
{
	[ "$(scratch_groups | sed 's|$|/tasks|' | xargs -r cat | wc -l)" = "$1" ]
}

# has_threads COUNT NAME
has_threads()
{
	[ "$(grep -lx "$2" /proc/[0-9]*/task/*/comm | wc -l)" = "$1" ]
}

# place PID: its control and monitor group, as "/:web" or "gold:".
place()
{
	sed 's/^...://' "/proc/$1/cpu_resctrl_groups" | tr '\n' : | sed 's/:$//'
}

# The device's own count for the RMIDs that aet stat has had.
device_joules()
{
	awk -F '\t' '$7 == 0 && $9 ~ /aet-stat-/ { print $4 }' $SNAPSHOT |
		xargs -n 1 oobmsm joules all | awk '{ sum += $1 } END { print sum }'
}

# "work -g $GATE" waits from one of these to the other.
close_gate()
{
	rm -f $GATE
	mkfifo $GATE
}

open_gate()
{
	exec 9<>$GATE
}

# as_nobody COMMAND-LINE
as_nobody()
{
	su nobody -c "PATH=$PATH; $1"
}

# The perf aggregators claim to track only 64 RMIDs, as Clearwater Forest's do.
shrink_perf_rmids()
{
	oobmsm table 0 0x1228 64
	oobmsm table 1 0x1228 64
}
