# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --icount --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# aet doctor and aet list, and what every subcommand says of a machine that is not ready.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

# expect_finding STATUS REGEX [ARGUMENT]...
expect_finding()
{
	local status="$1" pattern="$2"

	shift 2
	expect_status "$status" aet doctor "$@"
	expect_match "$OUTPUT" "$pattern"
}

test_each_missing_step_is_named_and_nothing_is_changed()
{
	expect_refusal 'module is not loaded.*modprobe intel_aet' aet stat true
	expect_finding 1 '^FAIL  module .*modprobe intel_aet'
	[ ! -d /sys/module/intel_aet ]
	load
	expect_refusal 'aetfs is not mounted.*mount -t resctrl .* && mount -t aetfs' aet list
	mount_resctrl
	expect_finding 1 "^FAIL  mount .*run 'mount -t aetfs $R $R'"
	expect_refusal 'aetfs is not mounted' aet top
	mount_aetfs
	expect_status 1 as_nobody 'aet doctor'
	expect_match "$OUTPUT" '^FAIL  permissions .*gid='
}

test_a_healthy_machine()
{
	start
	expect_finding 0 '^ok +RMIDs +575 of 576' --self-test --report
	expect "$(echo "$OUTPUT" | grep -cE '^(warn|FAIL)')" 0 complaints
	expect_match "$OUTPUT" 'self-test +CPU 0 drew (3\.9|4\.0)[0-9]* W, on package 0 only'
	expect_match "$OUTPUT" 'self-test +CPU 2 drew (3\.9|4\.0)[0-9]* W, on package 1 only'
	expect_match "$OUTPUT" '^kernel: [0-9]'
	expect "$(echo "$OUTPUT" | grep -c '^regions/.*/guid: 0x26')" 8 'regions in the report'
	expect_tidy
}

test_self_test_sees_swapped_packages()
{
	oobmsm table 0 0x2408 $((1 << 16))
	oobmsm table 1 0x2408 0
	start
	expect_finding 1 '^FAIL  self-test +CPU 0 used 0.000 J on its package 0 and [0-9.]+ mJ on others' \
		--self-test
}

test_a_mount_elsewhere_is_found()
{
	load
	mount_resctrl
	mkdir -p '/mnt/my view' /mnt/read-only
	mount -t aetfs $R '/mnt/my view'
	mount -t aetfs -o ro $R /mnt/read-only
	measure work 1
	expect_between "$(cell core_energy)" 0.004 0.02 joules
	expect_refusal 'Read-only.*writable mount' env AET_MOUNT=/mnt/read-only aet stat true
	umount '/mnt/my view'
}

test_an_unknown_guid_is_named_with_the_cure()
{
	local word

	for word in 0x4 0x14 0x1124; do
		oobmsm table 0 $word 0x1234abcd
	done
	start
	expect_finding 1 '^FAIL  packages +package 0 gives no energy'
	expect "$(echo "$OUTPUT" | grep -c 0x1234abcd)" 1 'lines about it'
	expect_match "$OUTPUT" "^FAIL  regions +GUID 0x1234abcd .*'aet-import-layout FILE.xml > \
0x1234abcd.layout'.* /lib/firmware/intel/aet.* $SYS/rescan"
	expect_status 125 measure --strict true
	expect_match "$(cell core_energy 1)" unavailable
}

test_regions_that_are_off_forced_or_refused()
{
	shrink_perf_rmids
	start
	expect_finding 0 '^warn  regions .* and 3 more \(perf, GUID 0x26557651\) are off: .*64'
	expect_match "$(aet list events)" '^uops_retired +uops +Absent: 0x26557651 is off: .*force=perf'
	umount $R
	rmmod intel_aet
	oobmsm table 0 0x8 0xff000
	load force=perf
	mount_aetfs
	seq 64 | sed "s|^|$R/mon_groups/|" | xargs mkdir
	expect_finding 1 '^warn  regions .* are forced'
	expect_match "$OUTPUT" '^FAIL  regions .* is refused: .*past the end of BAR 0'
	expect_match "$OUTPUT" '^warn  RMIDs +resctrl hands out 576, but only 64'
	expect_match "$OUTPUT" '^warn  groups +/mon_groups/64 has use that could not be counted'
}

test_data_loss_and_stopped_clocks()
{
	start
	oobmsm control 0 lossy 1
	oobmsm control 1 stopped 2
	expect_finding 1 '^FAIL  data loss +[^ ]*-0 is losing data now, so package 0'
	expect_match "$OUTPUT" '^FAIL  clocks +[^ ]*-1 has stopped updating, so package 1'
	oobmsm control 0 lossy 0
	# The aggregator of an unpopulated die is no cause for alarm.
	oobmsm status 1 energy 1 2 0
	expect_finding 0 '^warn  data loss .* but not now'
	expect_match "$OUTPUT" '^ok +clocks +7 '
}

test_list()
{
	start
	oobmsm pause
	mkdir $R/gold $R/gold/mon_groups/web $R/gold/mon_groups/gone "$R/mon_groups/a b$(printf '\033')c"
	use /gold 1
	use /gold/mon_groups/web 2 1
	use /gold/mon_groups/gone 4
	rmdir $R/gold/mon_groups/gone
	sleep 1000 &
	put $! $R/gold/tasks
	put $! $R/gold/mon_groups/web/tasks
	expect "$(aet list groups | tr -s ' ' | sed -n 3,5p)" "\
/mon_groups/a b\\033c monitor $(rmid '/mon_groups/a\040b\033c') 0 0.000 0.000 -
/gold control $(rmid /gold) 0 1.000 7.000 -
/gold/mon_groups/web monitor $(rmid /gold/mon_groups/web) 1 2.000 2.000 -"
	kill $!
	expect_match "$(aet list)" "^core_energy +joules +$(cat $SYS/events/core_energy/description)$"
	expect_match "$(aet list events -j)" '"absent": "this machine does not count it"'
}

test_no_rmid_is_left()
{
	start
	# For the RMIDs of earlier tests to become free.
	sleep 3
	seq 575 | sed "s|^|$R/mon_groups/|" | xargs mkdir
	expect_finding 1 '^FAIL  RMIDs +0 of 576'
	expect_refusal 'no RMID is free' aet stat touch /tmp/ran
	[ ! -e /tmp/ran ]
	# resctrl says EBUSY until it has seen the cache drain of this one.
	rmdir $R/mon_groups/7
	expect_error 'busy' mkdir $R/mon_groups/too-soon
	measure true
	expect_match "$(cell core_energy)" '^0\.00'
	# Unmounting would leave the RMIDs in resctrl's limbo, for the next test.
	rmdir $R/mon_groups/*
	sleep 3
}

run_tests "$@"
