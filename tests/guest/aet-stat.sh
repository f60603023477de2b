# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --icount --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# aet stat on commands. Counts arrive late on this machine.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

test_threads()
{
	start
	# Long enough to dwarf the wake-ups, which CPU time has and the device has not.
	measure --strict work -t 4 80
	expect_near "$(cell core_energy)" "$(device_joules)" 'by the device'
	expect_near "$(cell core_energy)" "$WATTS * ($(cell user_time) + $(cell system_time))" \
		'by CPU time'
	expect_near "$(cell core_power)" "$(cell core_energy) / $(cell elapsed_time)" power 0.1
	expect_near "$(cell frequency)" 3 GHz
	expect_near "$(cell uops_per_cycle)" '7 / 3' uops 0.1
	expect "$(grep -cE ',(joules|nanofarads|cycles|ticks|uops),' $REPORT)" 9 events
}

test_fork_storm()
{
	start
	measure --strict work -f 100 0.2
	expect_near "$(cell core_energy)" "$(device_joules)" 'by the device'
	# With --icount, CPU time is exact only while one CPU runs at a time.
	taskset 1 aet stat -x, -o $REPORT work -f 100 0.2
	expect_near "$(cell core_energy)" "$WATTS * ($(cell user_time) + $(cell system_time))" \
		'by CPU time'
}

test_late_counts_are_awaited_outside_the_time()
{
	start
	measure work 1
	expect_near "$(cell core_energy)" "$(device_joules)" 'a short command' 0.1
	expect_between "$(cell elapsed_time)" 0.001 0.0035 seconds
	expect_match "$(cat $REPORT)" '^# Under 50 ms of CPU.* -r'
	measure -r 3 work 17
	expect "$(grep -c '^#' $REPORT)" 0 warnings
}

test_child_joins_under_our_control_group_and_we_stay_out()
{
	start
	mkdir $R/gold
	put 0 $R/gold/tasks
	expect_match "$(measure sh -c 'cat /proc/$$/cpu_resctrl_groups /proc/$PPID/cpu_resctrl_groups' |
		xargs)" '^res:gold mon:aet-stat-[0-9]+-0 res:gold mon:$'
	expect_tidy
}

test_text_goes_to_standard_error()
{
	start
	expect "$(aet stat -e core_energy echo hi 2>$REPORT)" hi 'standard output'
	expect_match "$(cat $REPORT)" '^ +[0-9.]+  mJ  core_energy +# [0-9.]+ W mean power$'
	expect_match "$(cat $REPORT)" 'core energy only'
	expect "$(grep -c "activity\|$(printf '\033')" $REPORT)" 0 'other events, or colour'
}

test_per_socket_and_intervals()
{
	start
	taskset 4 aet stat -x, -o $REPORT --per-socket -I 10 -e core_energy work 35
	expect "$(grep -c '^0\.0[0-9]*,S0,2,0,joules,core_energy' $REPORT)" 4 'intervals of package 0'
	expect_near "$(cell core_energy | awk '{ s += $1 } END { print s }')" "$(device_joules)" \
		'sum of the intervals' 0.1
}

test_repeats_and_warm_up()
{
	start
	rm -f /tmp/count
	measure -r 3 --warmup 2 sh -c '[ -e /tmp/count ] || work 30; echo >>/tmp/count; work 5'
	expect "$(wc -l </tmp/count) $(cell core_energy 5)" '5 3' 'runs made and counted'
	expect_between "$(cell core_energy)" 0.02 0.04 'mean without the slow first run'
	expect_between "$(cell core_energy)" "$(cell core_energy 3)" "$(cell core_energy 4)" interval
	expect "$(aet stat -r 3 -j -o - true | grep -c '"status": 0')" 3 'runs in JSON'
}

test_a_failing_run_stops_the_rest()
{
	start
	rm -f /tmp/count
	expect_status 3 measure -r 5 sh -c 'echo >>/tmp/count; [ $(wc -l </tmp/count) != 3 ] || exit 3'
	expect "$(cell core_energy 5)" 2 runs
	measure -i -r 2 false
	expect_match "$(cat $REPORT)" '2 of the counted runs failed'
}

test_compare_finds_ten_percent()
{
	local more

	start
	# Starting the shell and the program costs each of them more, by as much as the kernel takes.
	measure -r 4 sh -c 'work 40'
	more="work $(awk "BEGIN { print 40 + $(cell core_energy) / $WATTS * 100 }")"
	expect_status 1 aet stat -r 4 --fail-above 5 --compare 'work 40' "$more"
	expect_match "$OUTPUT" "'$more' uses (9\.[5-9]|10\.[0-4])% more core_energy than 'work 40'"
	measure -r 3 --fail-above 15 --compare 'work 40' "$more"
	expect_near "$(cell difference)" 10 'ten percent' 5
}

test_compare_interleaves_and_finds_nothing_in_one_command()
{
	start
	expect_status 0 aet stat -r 4 --warmup 1 --fail-above 1 --compare 'work 10' 'work 10'
	expect_match "$OUTPUT" 'no significant difference'
	expect "$(measure -r 3 --compare 'printf a' 'printf b')" abbaab order
}

test_survivors_are_counted_and_spared()
{
	start
	close_gate
	measure -r 2 sh -c "work -t 2 -g $GATE 0 & usleep 5000"
	expect_match "$(cat $REPORT)" '2 processes outlived the command'
	has_threads 4 work
	expect "$(for pid in $(pidof work); do place "$pid"; done)" /:/: 'their groups'
	expect_tidy
	open_gate
	eventually has_threads 0 work
}

test_exit_status()
{
	start
	expect_status 7 measure sh -c 'exit 7'
	expect_status 127 measure sh -c 'exit 127'
	expect_match "$(cell core_energy)" '^0\.' 'a report all the same'
	expect_status 137 measure sh -c 'kill -9 $$'
	expect_status 127 aet stat no-such-program
	expect "$OUTPUT" "aet: cannot run 'no-such-program': No such file or directory; check its name and PATH"
	expect_status 126 aet stat /etc/passwd
	expect_refusal 'No space left' aet stat -o /dev/full true
	expect_tidy
}

test_signals_reach_the_child_and_leave_a_report()
{
	local signal

	start
	for signal in INT:130 TERM:143 HUP:129; do
		expect_status "${signal#*:}" measure sh -c "kill -${signal%:*} \$PPID; exec sleep 10"
		expect_between "$(cell elapsed_time)" 0 1 seconds
		expect_tidy
	done
	expect_status 143 measure -r 9 sh -c 'trap "" TERM; kill $PPID'
	expect_tidy
}

test_the_next_run_sweeps_after_sigkill()
{
	start
	close_gate
	mkdir $R/mon_groups/aet-stat-mine
	aet stat work -g $GATE 0 2>/dev/null &
	eventually holds 1
	expect_status 137 measure sh -c 'kill -9 $PPID'
	expect "$(scratch_groups | wc -l)" 3 groups
	expect_match "$(aet doctor | grep -c 'left by a killed')" '^1$' orphans
	measure true
	expect "$(scratch_groups | xargs -n 1 basename | xargs)" "aet-stat-$!-0 aet-stat-mine"
	open_gate
	wait
}

test_nesting_is_refused_or_shows()
{
	start
	expect_refusal "in monitor group /mon_groups/aet-stat-.*another 'aet stat'.*--steal" \
		measure aet stat touch /tmp/ran
	[ ! -e /tmp/ran ]
	measure aet run --steal -g web true
	expect "$(cell core_energy 1)" incomplete 'flags around aet run'
	expect_tidy
}

test_an_outer_measurement_includes_what_it_lends()
{
	start
	measure --strict aet stat --steal -o /dev/null work 60
	expect_near "$(cell core_energy)" "$(device_joules)" 'by the device' 0.1
	expect_between "$(cell core_energy)" 0.24 0.4 joules
	expect_tidy
}

test_steal_gives_survivors_back()
{
	start
	close_gate
	mkdir $R/mon_groups/web
	put 0 $R/mon_groups/web/tasks
	expect_refusal 'in monitor group /mon_groups/web;' measure true
	measure --steal sh -c "work -g $GATE 0 & echo \$! >/tmp/pid"
	expect "$(place "$(cat /tmp/pid)")" /:web
	open_gate
	eventually has_threads 0 work
}

test_steal_from_a_group_with_the_longest_name()
{
	local name

	start
	name=$(printf '%0255d' 0)
	aet run -g "$name" aet stat -o /dev/null --steal sh -c 'sleep 1000 & echo $! >/tmp/pid'
	expect "$(place "$(cat /tmp/pid)")" "/:$name"
	kill "$(cat /tmp/pid)"
}

test_rmids_past_the_rows_are_passed_over()
{
	shrink_perf_rmids
	load force=perf
	mount_resctrl
	mount_aetfs
	seq 70 | sed "s|^|$R/mon_groups/|" >/tmp/groups
	xargs mkdir </tmp/groups
	# The only good RMID is at the far end of resctrl's queue.
	rmdir $R/mon_groups/5
	measure true
	expect_match "$(cell unhalted_core_cycles),$(cell core_energy 1)" '^[0-9]+,forced$'
}

test_data_loss_is_marked_in_every_format()
{
	start
	oobmsm control 0 lossy 1
	measure --per-socket true
	expect "$(cell core_energy 1 | xargs -n 1)" data_loss 'flags of both packages'
	# The group's own flag is up from the first run on, and must not hide the second loss.
	expect "$(aet stat -r 2 -j -o - -e activity true | grep -c '"data_loss"')" 4 'marks in JSON'
	expect_status 125 aet stat --strict true
	expect_match "$OUTPUT" 'core_energy .*\[data_loss\]'
	expect_match "$OUTPUT" '^aet: the figures are doubtful \(data_loss\)'
	oobmsm control 0 lossy 0
	measure --strict true
}

test_held_values_are_marked()
{
	start
	measure sh -c '. /lib.sh; group=/mon_groups/$(sed -n s/^mon://p /proc/$$/cpu_resctrl_groups)
		use $group 1; oobmsm invalid 0 energy 0 $(rmid $group) 0'
	expect "$(cell core_energy 1)" held
}

test_a_missing_package_is_marked()
{
	start
	oobmsm control 1 all-ones 1
	taskset 1 aet stat -x, -o $REPORT --per-socket -e core_energy true
	expect_match "$(cell core_energy | xargs)" '^0\.[0-9]+ <not counted>$'
	expect_status 125 measure --strict true
	expect_match "$(cell core_energy 1)" unavailable
}

test_a_stopped_clock_is_not_awaited_for_ever()
{
	start
	oobmsm control 0 stopped 1
	expect_between "$(timed aet stat -x, -o $REPORT true 2>&1 | cut -d ' ' -f 1)" 1e8 1.3e8 ns
	expect "$(cell core_energy 1)" stale
}

run_tests "$@"
