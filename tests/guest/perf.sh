# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with perf --timeout 400
# needs: linux-perf
# kernels: 6.12
# more-kernels: 6.1 7.3 intree 7.2 rt rt-debug
#
# The PMU, with Debian's perf and by hand.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

CPU=/sys/devices/system/cpu
PMU=/sys/bus/event_source/devices/intel_aet
ENERGY=intel_aet/core_energy,rmid=5/
# Three joules on package 0, and a half on package 1.
WORK="oobmsm add 0 energy 1 5 0 $((3 * JOULE)); oobmsm add 1 energy 0 5 0 $((JOULE / 2))"

# perf_stat FIELDS ARGUMENT...
perf_stat()
{
	local fields="$1"

	shift
	perf stat -a -x ';' -o /tmp/stat "$@"
	grep intel_aet /tmp/stat | cut -d ';' -f "$fields" | xargs
}

test_perf_lists_and_counts()
{
	oobmsm pause
	load
	oobmsm add 0 energy 0 5 0 $((100 * JOULE))
	expect_match "$(perf list pmu 2>&1)" 'intel_aet/core_energy,rmid=\?/'
	expect "$(cat $PMU/cpumask)" 0,2
	expect "$(perf_stat 1,2 -e $ENERGY sh -c "$WORK")" '3.50;Joules'
	expect "$(perf_stat 1,3 --per-socket -e $ENERGY sh -c "$WORK")" 'S0;3.00 S1;0.50'
	expect "$(perf_stat 1,2 -e "{$ENERGY,intel_aet/uops_retired,rmid=5/}" \
		sh -c "$WORK; oobmsm add 1 perf 0 5 6 7000")" '3.50;Joules 7000;uops'
	expect "$(perf_stat 2 -I 100 -e $ENERGY sh -c "$WORK; usleep 300000; $WORK" |
		awk '{ for (i = 1; i <= NF; i++) sum += $i; print sum, (NF > 2) }')" '7 1' "intervals"
	expect_error 'valid events' perf stat -a -e intel_aet/core_energy/ true
}

test_a_package_is_never_counted_twice()
{
	oobmsm pause
	load
	expect_error 'busy' perf stat -C 2,3 -e $ENERGY sh -c "$WORK"
	expect_match "$(dmesg)" "CPU 3's package would count twice"
	expect "$(perf_stat 1 -C 1,3 -e $ENERGY -e $ENERGY sh -c "$WORK")" '3.50 3.50'
	expect "$(pmu 0 5 -1 2 0 "pmu 0 5 -1 3 0 '$WORK'" | xargs)" "$((JOULE / 2)) $((JOULE / 2))" \
		"two programs' counts"
}

# interrupts_for_reads CPU: how many calls CPU 2 takes while that one reads its event 200 times.
interrupts_for_reads()
{
	taskset -c "$1" sh -c 'cat /proc/interrupts; reread 200 2; cat /proc/interrupts' |
		awk '/CAL:/ { calls = $4 - calls } END { print calls }'
}

test_only_a_read_from_another_package_interrupts()
{
	load
	expect_between "$(interrupts_for_reads 3)" 0 50 "interrupts from the same package"
	expect_between "$(interrupts_for_reads 1)" 200 1000 "interrupts from another"
}

test_an_unprivileged_event_reads_copies()
{
	local paranoid=/proc/sys/kernel/perf_event_paranoid before ms

	# shellcheck disable=SC2064 # the value as it is now
	trap "put $(cat $paranoid) $paranoid" EXIT
	put 0 $paranoid
	load
	before=$(oobmsm control 0 reads)
	ms=$(su nobody -c 'taskset -c 0 reread 1000 0')
	# Two regions, each with its status words and a counter; and once more for the close.
	expect_between $(($(oobmsm control 0 reads) - before)) 1 $((8 * (ms + 3))) "reads of the device"
}

test_bad_requests_are_refused()
{
	load
	pmu 0 575 -1 0 0
	expect_error 'Invalid argument' pmu 0 576 -1 0 0
	expect_error 'Invalid argument' pmu 0 0x100000000 -1 0 0
	expect_error 'Invalid argument' pmu 9 5 -1 0 0
	expect_error 'Invalid argument' pmu 0x100 5 -1 0 0
	expect_error 'Invalid argument' pmu 0 5 0 -1 0
	expect_error 'Invalid argument' pmu 0 5 0 0 0
	expect_error 'Invalid argument' pmu 0 5 -1 0 1000
	expect_error 'Permission denied' su nobody -c 'pmu 0 5 -1 0 0'
	oobmsm control 0 all-ones 1
	expect_error 'No such device' pmu 0 5 -1 0 0
}

test_an_rmid_that_is_not_tracked_is_refused()
{
	oobmsm table 0 0x1228 64
	load force=perf
	pmu 2 63 -1 0 0
	expect_error 'Invalid argument' pmu 2 64 -1 0 0
}

test_nothing_counts_while_disabled()
{
	local add='oobmsm add 0 energy 0 5 0'

	oobmsm pause
	load
	expect "$(pmu 0 5 -1 1 0 "$add 1" disable "$add 10" enable "$add 100" | xargs)" '1 1 101'
}

test_what_an_invalid_counter_hides_at_the_start_is_not_counted()
{
	oobmsm pause
	load
	oobmsm add 0 energy 0 5 0 100
	oobmsm invalid 0 energy 0 5 0
	expect "$(pmu 0 5 -1 0 0 'oobmsm add 0 energy 0 5 0 3' 'oobmsm valid 0 energy 0 5 0' |
		xargs)" '0 3'
}

test_a_tracer_may_read_while_the_package_is_locked()
{
	[ -d /sys/bus/event_source/devices/kprobe ] || skip 'this kernel has no kprobes'
	oobmsm pause
	load
	expect "$(READ_AT=_raw_spin_unlock pmu 0 5 -1 0 0 "oobmsm add 0 energy 0 5 0 7
		taskset 1 cat $SYS/rmids/5/mon_data/mon_PERF_PKG_00/core_energy >/dev/null")" 7
}

test_an_event_survives_cpu_hotplug()
{
	local add='oobmsm add 1 energy 0 5 0 1'

	oobmsm pause
	load
	expect "$(pmu 0 5 -1 2 0 "$add" "echo 0 >$CPU/cpu2/online; $add; grep -qx 0,3 $PMU/cpumask" \
		"echo 0 >$CPU/cpu3/online; $add; grep -qx 0 $PMU/cpumask" \
		"echo 1 >$CPU/cpu2/online; echo 1 >$CPU/cpu3/online; $add" | xargs)" '1 2 3 4'
}

test_an_event_survives_its_device()
{
	local add='oobmsm add 0 energy 0 5 0' device

	oobmsm pause
	load
	device=$(device_of 0)
	expect "$(pmu 0 5 -1 0 0 "$add 1; ! rmmod intel_aet 2>/dev/null" \
		"$add 10; echo 1 >/sys/bus/pci/devices/$device/remove" \
		"echo 1 >/sys/bus/pci/rescan; . /lib.sh; eventually grep -qx active $SYS/regions/$device-1/state" \
		"$add 100" | xargs)" '1 1 11 111'
}

run_tests "$@"
