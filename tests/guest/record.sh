# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --icount --machine small --timeout 900
# kernels: 6.12
# more-kernels: 6.1
#
# The history, on a machine without RAPL: whatever happens, a joule is in it once.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

# The device and aetfs both count from zero.
start_from_zero()
{
	oobmsm pause
	start
	charge yes
	: >/tmp/recorder.log
}

test_workloads_and_groups_are_reported_with_a_reason_for_no_more()
{
	start_from_zero
	follow
	record
	run_in /web.service 0 300
	aet run --group mine -- work 100
	mkdir $C/shell
	enter write $C/shell sh -c 'usleep 20000; aet stat -o /dev/null work 200'
	expect_near "$(reported core -f web.service)" 1.2e6 web.service
	expect_near "$(reported core -f group:/mon_groups/mine)" 0.4e6 'a group made by hand'
	expect_between "$(reported core -f /shell)" 0.8e6 1e6 'the lender of a temporary group'
	expect_match "$(aet report --since @0)" 'core energy only: Linux showed no RAPL zones'
	expect "$(reported package_share) $(reported dram_share)" '0 0' shares
	expect_match "$(aet stat --whole true 2>&1)" 'There is core energy only: Linux shows no RAPL'
	expect_device_count
}

test_kill_9_at_random_points_loses_and_repeats_nothing()
{
	local delay

	start_from_zero
	follow
	# shellcheck disable=SC2013 # one number a line
	for delay in $(awk 'BEGIN { srand(1); for (i = 0; i < 25; i++) print int(rand() * 40000) }'); do
		run_in "/job-$delay" 1 5
		mkdir -p /var/lib
		aet record &
		usleep "$delay"
		kill -9 $!
		wait $! || true
	done
	record
	expect_device_count
	expect_near "$(reported core -f '/job-*')" "$(aet list workloads -o name,joules |
		awk '/job-/ { sum += $2 } END { print sum * 1e6 }')" 'the jobs' 3
}

test_what_was_used_without_the_recorder_is_found()
{
	start_from_zero
	follow
	record
	stop_recording
	run_in /gone 0 100
	dwell /stays
	run_in /stays 0 200
	sleep 400
	record
	expect_near "$(reported core -f /stays)" 0.8e6 'a workload that still runs' 3
	expect_near "$(reported core -f /gone)" 0.4e6 'one that ended long ago' 3
	expect_gap unsampled
	expect_device_count
}

test_a_remount_loses_only_what_nothing_counted()
{
	local before after

	start_from_zero
	record
	work 100
	charge no
	aet record --now
	umount $R
	before=$(oobmsm joules all all)
	charge yes
	work 100
	sleep 2
	charge no
	after=$(oobmsm joules all all)
	mount_aetfs
	charge yes
	work 100
	expect_device_count "($after - $before)"
	expect_gap unmounted
}

test_a_full_disk_loses_nothing()
{
	mkdir -p ${HISTORY%/*}
	mount -t tmpfs -o size=1m none ${HISTORY%/*}
	start_from_zero
	follow
	record
	cat /dev/zero >${HISTORY%/*}/filler 2>/dev/null || true
	run_in /meanwhile 0 100
	expect_refusal 'has stored no sample' aet record --now
	expect_match "$(aet report 2>&1)" 'the latest use is not recorded yet'
	expect_match "$(cat /tmp/recorder.log)" 'make room on its disk$'
	sleep 400
	rm ${HISTORY%/*}/filler
	expect_near "$(reported core -f /meanwhile)" 0.4e6 'what ended while it was full' 3
	expect_device_count
}

test_a_clock_that_is_stepped_both_ways_loses_nothing()
{
	local step

	start_from_zero
	record
	for step in 90000 -4000 -90000 2000000000 -2000000000 4000; do
		work 20
		step_clock "$step"
		work 20
		aet record --now
	done
	expect_gap clock
	expect_device_count
}

test_a_clock_that_goes_back_leaves_a_closed_day_alone()
{
	local closed until

	start_from_zero
	record
	work 100
	sleep 90
	aet record --now
	step_clock 86400
	aet record --now
	until=@$(($(date +%s) - 3600))
	closed=$(reported core --until "$until")
	step_clock -86460
	work 100
	aet record --now
	step_clock 86460
	expect_device_count
	expect "$(reported core --until "$until")" "$closed" 'the closed day'
}

test_nothing_is_deleted_for_its_age()
{
	start_from_zero
	record
	work 100
	for _ in $(seq 410); do
		aet record --now
		step_clock 86400
	done
	sleep 120
	expect_device_count
	step_clock $((-410 * 86400))
}

test_a_job_that_ends_while_the_follower_is_dead_keeps_its_user()
{
	local job=/system.slice/slurmstepd.scope/job_7

	start_from_zero
	follow
	record
	mkdir -p $C$job
	enter write $C$job su nobody -c 'sleep 1; work 200; sleep 100; work 10; exec sleep 1000' &
	sleep 95
	aet record --now
	sleep 10
	kill -9 "$DAEMON"
	put 1 $C$job/cgroup.kill
	eventually rmdir $C$job
	follow
	trap clear_history EXIT
	sleep 40
	expect_near "$(reported core --user nobody)" "$WATTS * 0.21e6" "its user's microjoules" 5
}

test_a_dead_recorder_and_a_dead_follower_are_gaps()
{
	start_from_zero
	follow
	record
	kill -9 "$DAEMON"
	sleep 200
	follow
	trap clear_history EXIT
	aet record --now
	expect_between "$(gap_seconds unfollowed)" 200 240 'seconds unfollowed'
	kill -9 "$RECORDER"
	sleep 300
	expect_match "$(aet report --since -2min --until now --json)" '"cause": "after"'
}

test_a_history_that_is_moved_away_loses_nothing()
{
	start_from_zero
	follow
	record
	run_in /before 0 100
	aet record --now
	mv $HISTORY /tmp/moved.db
	expect_near "$(reported core -f /before --history /tmp/moved.db)" 0.4e6 'at once' 3
	run_in /after 0 200
	expect_near "$(reported core -f /after)" 0.8e6 'in the new one' 3
	expect_match "$(cat /tmp/recorder.log)" 'was moved'
	expect_device_count "$(reported core --history /tmp/moved.db) / 1e6"
	rm /tmp/moved.db
}

test_a_failure_to_sum_old_minutes_is_told_and_stops_nothing()
{
	start_from_zero
	record
	work 100
	stop_recording
	# The index that only summing needs.
	sed -i 's/minutes/minutez/g' $HISTORY
	step_clock 300000
	record
	work 100
	expect_device_count
	expect "$(grep -c 'old minutes are not being summed up' /tmp/recorder.log)" 1 warnings
}

test_a_meter_that_says_unknown_is_a_gap()
{
	local unknown dir=/sys/class/hwmon/hwmon0

	start
	mount -t tmpfs none /sys/class
	mkdir -p $dir
	put power_meter $dir/name
	put 150000000 $dir/power1_average
	record
	for unknown in 4294967295000 18446744073709550616 0 ''; do
		aet record --now
		echo "$unknown" >$dir/power1_average
		sleep 40
		echo 150000000 >$dir/power1_average
		aet record --now
		sleep 9
	done
	aet report --since @0 --json >/tmp/report
	umount /sys/class
	expect_near "$(awk -F '[:,]' '/"wall"/ { print $2 + 0 }' /tmp/report)" '150 * 4 * 9' J 15
	expect_between "$(gap_seconds meter-unread)" 155 175 'seconds without a reading'
}

test_a_late_name_takes_what_its_id_had_used()
{
	local id=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

	start_from_zero
	follow
	record
	dwell /docker/$id
	run_in /docker/$id 0 100
	expect_near "$(reported core -f 0123456789ab)" 0.4e6 'under its id' 5
	mkdir -p /var/lib/docker/containers/$id
	put '{"Name": "/web"}' /var/lib/docker/containers/$id/config.v2.json
	eventually is_in $! container:web
	rm -r /var/lib/docker
	run_in /docker/$id 0 100
	expect_near "$(reported core -f web)" 0.8e6 'under its name' 5
	expect "$(reported core -f 0123456789ab)" 0 'what is left under its id'
}

test_a_series_starts_at_zero_and_outlasts_a_remount()
{
	start_from_zero
	follow
	record
	run_in /web.service 0 100
	expect "$(exported web.service)" 0.000000 'at first'
	sleep 125
	expect_near "$(exported web.service)" 0.4 'after two minutes' 3
	umount $R
	mount_aetfs
	run_in /web.service 0 100
	expect_near "$(exported web.service)" 0.8 'after a remount' 3
}

exported()
{
	aet export | awk -v label="workload=\"$1\"" '/^aet_workload_core_energy/ && index($0, label) { print $2 }'
}

# No driver that the emulator can bind makes these, so they are plain files.
test_dies_are_summed_and_a_repeated_package_is_not()
{
	local joules

	start
	oobmsm pause
	mount -t tmpfs none /sys/class
	for joules in 1 101; do
		zone intel-rapl:0 package-1 $joules
		zone intel-rapl:1 package-0-die-0 $((2 * joules))
		zone intel-rapl:2 package-0-die-1 $((4 * joules))
		zone intel-rapl:2:0 dram $((8 * joules))
		zone intel-rapl:2:1 core $((16 * joules))
		zone intel-rapl-mmio:0 package-1 $joules
		[ "${RECORDER:-}" ] || record
	done
	expect "$(reported package_share) $(reported dram_share)" '700000000 800000000' microjoules
	umount /sys/class
}

test_only_root_and_the_group_read_it()
{
	start_from_zero
	cp /etc/group /tmp/group
	echo intel-aet:x:77: >>/etc/group
	record
	expect_refusal 'another .aet record. is running' aet record
	expect_refusal 'join the group intel-aet' as_nobody 'aet report'
	sed -i 's/^intel-aet.*/&nobody/' /etc/group
	work 100
	expect_match "$(as_nobody 'aet report --since @0' 2>&1 | head -n 7 | xargs)" \
		'^Energy .* \(ungrouped\) system '
	stop_recording
	as_nobody 'aet report --since @0' | grep ungrouped
	expect_error 'Permission denied' as_nobody "echo >>$HISTORY"
	mv /tmp/group /etc/group
}

test_a_file_that_we_do_not_know_is_left_as_it_is()
{
	local sum

	start_from_zero
	record
	stop_recording
	cp $HISTORY /tmp/whole.db
	for damage in '63 \003 newer.aet' '0 text is.damaged' '1024 \377\377\377\377 is.damaged'; do
		# shellcheck disable=SC2086 # three words
		set -- $damage
		cp /tmp/whole.db $HISTORY
		# shellcheck disable=SC2059 # it has escapes
		printf "$2" | dd of=$HISTORY bs=1 seek="$1" conv=notrunc 2>/dev/null
		sum=$(md5sum $HISTORY)
		expect_refusal "$3" aet record
		expect_refusal "$3" aet report
		expect "$(md5sum $HISTORY)" "$sum" "the file with $damage"
	done
}

run_tests "$@"
