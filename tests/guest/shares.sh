# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# needs: acpica-tools linux-perf
# guest: --with aet --with perf --with power-meter --icount --machine metered --timeout 600
# kernels: 6.12
# more-kernels: 7.3
#
# The rest of the packages and DRAM, by Linux's own intel_rapl_tpmi.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

PACKAGE_ENERGY=0x2c38

# With the device standing still, so that the recorder and we see one moment.
begin()
{
	load_rapl
	oobmsm pause
	start
	follow
	record
	PACKAGES=$(zones 'package-.*') DRAM=$(zones dram)
	charge yes
}

# expect_rapls_total [WRAPPED-MICROJOULES]
expect_rapls_total()
{
	charge no
	expect $(($(reported core) + $(reported package_share))) \
		$(($(zones 'package-.*') - PACKAGES + ${1:-0})) "the packages' microjoules"
	expect "$(reported dram_share)" $(($(zones dram) - DRAM)) "DRAM's microjoules"
	! aet report --since @0 --csv 2>/dev/null | grep ,- || fail 'a row is negative'
}

run_two()
{
	dwell /cool
	dwell /hot
	oobmsm cpu 0 2000 3000
	oobmsm cpu 1 6000 1000
	run_in /cool 0 300 &
	run_in /hot 1 300
	wait $!
}

test_the_package_goes_by_core_energy_and_dram_by_traffic()
{
	begin
	run_two
	expect_rapls_total
	expect_near "$(ratio core /hot /cool)" 3 'core energy' 3
	expect_near "$(ratio package_share /hot /cool)" 3 'the rest of the package' 3
	expect_near "$(ratio dram_share /cool /hot)" 3 DRAM 3
	expect_between "$(reported package_share -f '(idle)')" 1e6 1e9 "the idle row's"
	expect "$(reported package_share -f '(idle)' --spread-idle)" 0 'once it is spread'
}

test_traffic_that_is_unavailable_goes_by_core_energy()
{
	begin
	oobmsm control 0 no-traffic 1
	expect "$(cat $R/mon_data/mon_L3_00/mbm_total_bytes)" Unavailable
	run_two
	expect_rapls_total
	expect_near "$(ratio dram_share /hot /cool)" 3 DRAM 3
}

test_the_rows_add_up_across_a_wrap_and_an_outage()
{
	load_rapl
	oobmsm table 0 $PACKAGE_ENERGY 0xffff0000
	begin
	run_two
	oobmsm control 1 all-ones 1
	run_in /hidden 2 300
	aet record --now
	oobmsm control 1 all-ones 0
	sleep 1
	expect_rapls_total "$(cat /sys/class/powercap/intel-rapl:0/max_energy_range_uj)"
}

# work_a_joule CGROUP: in a step of its own.
work_a_joule()
{
	aet record --now
	run_in "$1" 0 250
	sleep 5
	aet record --now
}

test_an_outage_is_a_gap_and_changes_no_share()
{
	begin
	dwell /during
	work_a_joule /usual
	oobmsm control 0 all-ones 1
	sleep 5
	work_a_joule /during
	sleep 100
	oobmsm control 0 all-ones 0
	sleep 40
	expect_near "$(ratio core /during /usual)" 1 'core energy' 3
	expect_near "$(ratio package_share /during /usual)" 1 'the rest of the package' 20
	expect_between "$(gap_seconds counters)" 110 150 'seconds of the gap'
	expect_rapls_total
}

test_a_cpu_that_goes_offline_changes_no_share()
{
	begin
	sleep 60
	work_a_joule /usual
	put 0 /sys/devices/system/cpu/cpu1/online
	run_in /going 0 250
	work_a_joule /offline
	put 1 /sys/devices/system/cpu/cpu1/online
	run_in /coming 0 250
	for name in going offline coming; do
		expect_near "$(ratio package_share /$name /usual)" 1 "$name" 30
	done
}

test_a_zone_that_goes_and_comes_is_named()
{
	local before

	begin
	rmmod intel_rapl_tpmi
	aet record --now
	before=$(reported package_share)
	run_in /meanwhile 0 100
	expect "$(reported package_share)" "$before" 'without zones'
	charge no
	load_rapl
	expect "$(reported package_share)" "$before" 'as they come back'
	charge yes
	run_in /after 0 100
	expect_between "$(reported package_share -f /after)" 1 1e7 'after that'
	expect_gap rapl-unread
	expect_device_count
}

# perf reads the same registers through the power PMU.
test_perf_is_the_judge()
{
	local judged

	begin
	charge no
	aet record --now
	PACKAGES=$(($(reported core) + $(reported package_share))) DRAM=$(reported dram_share)
	perf stat -a -x , -o /tmp/judged -e power/energy-pkg/,power/energy-ram/ sh -c '
		oobmsm control 0 paused 0; oobmsm control 1 paused 0; work -t 2 500; sleep 2
		oobmsm control 0 paused 1; oobmsm control 1 paused 1; usleep 10000'
	judged=$(awk -F , '/energy-pkg/ { print $1 }' /tmp/judged)
	expect_near $(($(reported core) + $(reported package_share) - PACKAGES)) "$judged * 1e6" \
		packages 0.1
	judged=$(awk -F , '/energy-ram/ { print $1 }' /tmp/judged)
	expect_near $(($(reported dram_share) - DRAM)) "$judged * 1e6" DRAM 0.1
}

# The emulated packages draw 10 W each, and 1 W more for a busy core; their memory 2 W and 0.5 W.
test_top_and_stat_show_them()
{
	local shared='rest of package (\S+) W, DRAM (\S+) W; platform (\S+) W'

	load_rapl
	start
	taskset -c 0 work 60000 &
	# Counts come up to 2 ms late, and the meters are read in turn, so a short frame is too rough.
	# shellcheck disable=SC2046 # four numbers
	set -- $(aet top -w -n 1 -d 2 | sed -nE "1s/^Total (\S+) W .*shared out: $shared.*/\1 \2 \3 \4/p")
	# aet and the kernel keep a part of another core busy.
	expect_between "$1" 4 5 cores
	expect_near "$2" "20 + $1 / $WATTS" 'the rest of the packages' 0.7
	expect_near "$3" "4 + 0.5 * $1 / $WATTS" DRAM 1.5
	expect_near "$4" "30 + $1 + $2 + $3" platform 1
	expect_match "$(aet top -w -n 1 -d 0.5 -x, --header | xargs)" \
		'flags,package_share,dram_share,core_estimated .*,\(idle\),0,0,,1[56]\.[0-9]+,3\.[0-9]+'
	expect_match "$(aet top -n 1 -d 0.1 | sed -n 2p | xargs)" '^WATTS SHARE JOULES WORKLOAD RUNNING$'
	measure -a --whole -- sleep 1
	expect_near "$(cell package_share)" 21 "the machine's" 5
	kill $!
	# Only the daemon tells idle cores' energy from the root group's.
	follow
	measure --whole taskset -c 0 work 1000
	expect_near "$(cell package_share)" '11 / 2' 'half of a package' 5
	expect_near "$(cell dram_share)" '4.5 / 4' "a quarter of the memory's" 5
	expect_match "$(aet doctor || true)" '^ok +RAPL +2 package, 2 DRAM and 1 platform'
}

# in_report LABEL: its joules.
in_report()
{
	sed -n "s/^package 0, $1: \(.*\) J/\1/p" /tmp/report
}

test_a_bug_report_has_the_cores_beside_rapl()
{
	load_rapl
	start
	taskset -c 0 work 60000 &
	aet doctor --report >/tmp/report || true
	kill $!
	expect_between "$(in_report cores)" 4 5 cores
	expect_near "$(in_report 'RAPL package')" "10 + $(in_report cores) * 5 / 4" package 3
}

test_the_platform_and_the_wall_are_recorded()
{
	load_meter
	begin
	sleep 100
	aet export >/tmp/metrics
	expect_near "$(awk '/^aet_wall/ { print $2 }' /tmp/metrics)" '150 * 101' wall
	expect_near "$(awk '/^aet_platform/ { print $2 }' /tmp/metrics)" '54 * 100' platform
	expect_match "$(aet report --since @0)" "power meter gave 15,"
	rmmod acpi_power_meter
}

run_tests "$@"
