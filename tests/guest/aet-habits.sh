# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --with bash --icount --timeout 400
# kernels: 6.12
# more-kernels: 7.3
#
# aet as a Unix command: signals, input, the files that it replaces, and its options.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

test_any_signal_goes_to_the_command_and_ends_tidily()
{
	local signal

	start
	for signal in 10 12 14 24 26 27 40; do
		expect_status $((128 + signal)) measure sh -c "kill -$signal \$PPID; exec sleep 10"
		expect_between "$(cell elapsed_time)" 0 1 seconds
		expect_status $((128 + signal)) sh -c "aet stat -a -x, -o $REPORT -I 10 &
			usleep 50000; kill -$signal \$!; wait \$!"
		expect_match "$(cell elapsed_time)" '^0\.0' 'the report of a watch'
		expect_tidy
	done
}

test_a_warning_that_the_command_takes_stops_nothing()
{
	start
	measure -r 2 sh -c 'trap "echo warned" USR1; kill -USR1 $PPID; usleep 20000' >/tmp/said
	expect "$(xargs </tmp/said), $(cell core_energy 5) runs" 'warned warned, 2 runs'
}

test_an_interrupt_ends_the_shells_loop()
{
	start
	setsid bash -c 'for i in 1 2 3; do
		echo $i; aet stat -x, -o /tmp/report sh -c "kill -INT 0; sleep 1"; done' >/tmp/said || true
	expect "$(xargs </tmp/said)" 1 'turns of the loop'
	expect_match "$(cell core_energy)" '^0\.' 'the report'
	expect_tidy
}

test_an_ignored_interrupt_stays_ignored()
{
	start
	(trap '' INT && measure -r 5 sh -c 'kill -INT $PPID')
	expect "$(cell core_energy 5)" 5 runs
}

test_a_failure_names_its_run()
{
	start
	rm -f /tmp/count
	expect_status 3 aet stat -r 5 sh -c 'echo >>/tmp/count; [ $(wc -l </tmp/count) != 3 ] || exit 3'
	expect_match "$OUTPUT" "^ Run 3 of 5: 'sh -c echo .*' ended with status 3"
	expect_status 1 aet stat --warmup 2 false
	expect_match "$OUTPUT" "^ Warm-up 1 of 2: 'false' ended with status 1"
}

test_an_old_report_is_kept_until_there_is_a_new_one()
{
	start
	seq 1000 >$REPORT
	expect_status 127 measure mistyped
	expect_status 127 measure -a -- mistyped
	expect_status 127 measure --compare true mistyped
	expect_refusal 'cannot read /none' measure --input /none true
	expect "$(wc -l <$REPORT)" 1000 'lines of the old report'
	measure true
	expect "$(grep -c 1000$ $REPORT)" 0 'old lines in the new report'
}

test_every_run_has_the_whole_input()
{
	start
	printf 'skipped\nb\na\n' >/tmp/input
	expect "$({ read -r _ && measure -r 2 --warmup 1 sort; } </tmp/input | xargs)" 'a b a b a b'
	expect "$(echo other | measure -r 2 --input /tmp/input head -n 1 | xargs)" 'skipped skipped'
	expect_refusal 'used up a pipe.*--input' sh -c 'echo a | aet stat -r 2 sort >/dev/null'
	expect_refusal 'used up a pipe' sh -c '{ usleep 200000; echo a; } | aet stat -r 2 sort >/dev/null'
	expect "$(echo unread | { measure -r 2 true && cat; })" unread 'a pipe that no run reads'
	expect "$(echo once | measure cat)" once 'a single run'
	expect_tidy
}

test_prepare_comes_before_each_run_and_is_not_counted()
{
	start
	expect "$(measure -r 2 --warmup 1 --prepare 'printf p; work 30' printf r)" prprpr
	expect_between "$(cell core_energy)" 0 0.02 joules
	measure --strict --wait --prepare 'sleep 1000 & echo $! >/tmp/pid' true
	kill "$(cat /tmp/pid)"
	expect_status 4 aet stat --prepare 'exit 4' echo ran
	expect_match "$OUTPUT" '^ Run 1 of 1 was not made: --prepare ended with status 4'
}

test_three_commands_are_compared_with_the_first()
{
	start
	expect_status 1 measure -r 3 --fail-above 50 --compare 'work 20' 'work 20 ' 'work 41.5'
	expect_match "$OUTPUT" "^aet: 'work 41.5' uses"
	expect_between "$(cell difference | head -n 1)" -1 1 'the same command'
	expect_near "$(cell difference | tail -n 1)" 100 'twice the work' 5
	expect_refusal "'-l' is not a command" aet stat --compare ls -l ls
}

test_several_groups_and_the_whole_machine()
{
	start
	oobmsm pause
	mkdir $R/mon_groups/a $R/mon_groups/b $R/mon_groups/c
	measure --group a --group b -- sh -c '. /lib.sh; use /mon_groups/a 1; use /mon_groups/b 2 1'
	expect "$(cell core_energy | xargs), $(cell core_energy 6 | xargs)" \
		'1 2, /mon_groups/a /mon_groups/b'
	measure --group a --group b -I 10 --interval-count 2
	expect "$(cell core_energy 6 | xargs -n 1 basename | xargs)" 'a b a b' intervals
	measure --strict -a -- sh -c ". /lib.sh; use / 1; use /mon_groups/c 2 1; rmdir $R/mon_groups/c
		mkdir $R/new; use /new 4"
	expect "$(cell core_energy)" 7 'the whole machine'
}

test_derived_figures_can_be_chosen_and_compared()
{
	start
	measure --header -e uops_per_cycle true
	expect "$(head -n 1 $REPORT)" value,unit,figure,flags,deviation,low,high,runs,target
	expect "$(cell core_energy)" '' energy
	expect_near "$(cell uops_per_cycle)" '7 / 3' uops
	expect_status 0 aet stat -r 3 -e core_power --compare 'work 10' 'work 10; usleep 20000'
	expect_match "$OUTPUT" '% less core_power than'
}

test_top_for_programs_and_dumb_terminals()
{
	start
	oobmsm pause
	mkdir $R/=1
	(usleep 100000 && use /=1 2) &
	aet top -n 1 -d 0.5 -x, --header --per-socket >$REPORT
	expect "$(head -n 1 $REPORT)" time,seconds,group,watts,joules,flags,S0,S1,core_estimated
	expect_between "$(cell /=1 -2)" $(($(date +%s) - 2)) $(($(date +%s) + 1)) time
	expect_near "$(cell /=1 1)" 4 watts
	expect_match "$(aet top -n 1 -d 0.1 -j)" \
		'^\{"version":1,"type":"top",.*"time":[0-9.]+,.*\{"path":"/=1","watts":0,'
	expect_match "$(TERM=dumb script -qc 'aet top -n 1 -d 0.1' /dev/null)" \
		'^WATTS +SHARE +JOULES +WORKLOAD'
}

test_help_and_columns_and_json()
{
	expect "$(aet help top)" "$(aet top --help)"
	expect_refusal "unknown command 'nothing'" aet help nothing
	expect_status 1 aet doctor -j
	expect_match "$(echo "$OUTPUT" | tr -d ' \n')" '"check":"module","verdict":"fail".*"ok":false'
	start
	expect "$(aet list -o rmid,GROUP | head -n 2 | xargs)" 'RMID GROUP 0 /'
	expect_refusal "no column 'colour'" aet list -o colour
}

run_tests "$@"
