# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016,SC1083 # braces are steps of the program
# guest: --with aet --with libaet --icount --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# Sections of a program; tests/libaet/sections.c explains the steps.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

# steps STEP...: none may fail.
steps()
{
	sections "$@" >$REPORT
	expect "$(grep ^error $REPORT)" '' errors
}

# said NAME [FIELD]: by default, a section's joules or a thread's group.
said()
{
	awk -v name="$1" -v field="${2:-2}" '$1 == name { print $field }' $REPORT
}

# expect_section NAME MILLISECONDS: the joules of that much CPU time, with no flag.
expect_section()
{
	expect_near "$(said "$1")" "$WATTS * $2 / 1000" "joules of $1"
	expect "$(said "$1" 5)" - "flags of $1"
}

# by_device PATH: of a group that may be gone.
by_device()
{
	oobmsm joules all "$(awk -F '\t' -v path="$1" '$9 == path && $7 == 0 { print $4 }' $SNAPSHOT)"
}

join_web()
{
	mkdir -p $R/gold/mon_groups/web
	put 0 $R/gold/tasks
	put 0 $R/gold/mon_groups/web/tasks
}

test_two_threads_at_once_match_the_device()
{
	start
	steps { meet +a @in-a 60 -a @after } meet +b @in-b 100 -b join
	expect_near "$(said a)" "$(by_device "$(said in-a)")" 'the first thread'
	expect_near "$(said b)" "$(by_device "$(said in-b)")" 'the second thread'
	expect_section a 60
	expect_section b 100
	expect "$(said after)" / 'its group afterwards'
	expect_tidy
}

test_nested_and_repeated_sections_add_up()
{
	start
	steps +outer 20 +step 20 -step +step 40 -step -outer 30 +step 20 -step =step
	expect_section outer 80
	expect_near "$(said step | tail -n 1)" "$WATTS * 0.08" 'the total of three runs'
	expect_near "$(said step | sed -n 2p)" "$WATTS * 0.04" 'the second run'
	expect "$(said step 4 | xargs)" '1 1 1 3' runs
}

test_only_the_first_section_makes_a_group()
{
	start
	steps +a -a { +a -a } join +a -a
	expect "$(grep -c aet-stat- $SNAPSHOT)" 2 'rows of one group on two packages'
}

test_the_process_has_every_thread_once()
{
	start
	# Each end of a section can take in a turn of both other CPUs, so it must be long.
	steps { meet 30 meet } ++all meet { +own 140 -own 20 @between } 10 meet join \
		++part 20 -part -all @after 30 =all
	expect_section own 140
	expect_section part 20
	expect_near "$(said all | uniq)" "$WATTS * $(said all 3 | uniq)" 'by CPU time'
	expect_between "$(said all | uniq)" 0.88 0.96 'with the work of the library itself'
	expect "$(said all 5 | uniq) $(said after)" '- /' 'flags, and the group afterwards'
	expect_match "$(said between)" aet-stat- 'a thread after its own section'
	expect_tidy
}

test_a_thread_that_is_in_a_section_already_counts_for_the_process()
{
	start
	steps { +own 30 meet meet 40 -own } meet ++all meet join -all
	expect_section own 70
	expect_between "$(said all)" 0.16 0.19 joules
}

test_a_thread_keeps_its_control_group_and_returns()
{
	start
	join_web
	steps +a @in { meet @started } -a @after meet join
	expect_match "$(said in)" '^/gold/mon_groups/aet-stat-[0-9]+-0@web$'
	expect "$(said after) $(said started)" '/gold/mon_groups/web /gold/mon_groups/web'
	expect_tidy
}

test_a_thread_that_is_cancelled_or_exits_gives_back_what_it_started()
{
	local ending

	start
	join_web
	for ending in pause exit; do
		steps { +a '!sleep 1000 & echo $! >/tmp/pid' 20 meet $ending } meet cancel \
			'!cp /proc/$(cat /tmp/pid)/cpu_resctrl_groups /tmp/place' +b 20 -b =a
		kill "$(cat /tmp/pid)"
		expect "$(xargs </tmp/place)" 'res:gold mon:web' "its child after $ending"
		expect_section b 20
		expect "$(said a 4)" 0 'runs of the section that was dropped'
	done
	expect_tidy
}

test_what_a_killed_program_leaves_goes_back_to_its_group()
{
	start
	join_web
	expect_status 137 sections +a '!sleep 1000 >&- 2>&- & echo $! >/tmp/pid' kill
	expect_match "$(place "$(cat /tmp/pid)")" aet-stat-
	steps +b -b
	expect "$(place "$(cat /tmp/pid)")" gold:web
	kill "$(cat /tmp/pid)"
	expect_tidy
}

test_a_forged_orphan_moves_nobody_into_anothers_group()
{
	local forged=$R/mon_groups/aet-stat-1-1@web

	start
	mkdir $R/mon_groups/web
	chmod 1777 $R/mon_groups
	as_nobody "mkdir $forged; sleep 1000 & echo \$! | tee $forged/tasks" >/tmp/pid
	steps +a -a
	expect "$(place "$(cat /tmp/pid)")" /:
	kill "$(cat /tmp/pid)"
	expect_tidy
}

test_a_forked_child_has_sections_of_its_own_inside_its_parents()
{
	start
	steps { +busy meet 30 -busy } +parent meet [ +child 100 -child @back 20 ] @in -parent join
	expect_section child 100
	expect_near "$(said parent)" "$WATTS * 0.12 + 0.02" 'the parent, with its set-up' 5
	expect "$(said parent 5) $(said back)" "- $(said in)" 'flags, and where the child returns'
	expect_tidy
}

test_aet_stat_includes_the_sections_of_its_command()
{
	start
	measure --strict sections 30 +a 60 -a >/dev/null
	expect_near "$(cell core_energy)" "$(device_joules)" 'by the device' 0.1
	expect_between "$(cell core_energy)" 0.36 0.42 joules
}

test_a_thread_that_is_taken_is_flagged_and_left_alone()
{
	start
	mkdir $R/mon_groups/thief
	steps +a "!echo \$PPID >$R/mon_groups/thief/tasks" 5 -a @after
	expect "$(said a 5) $(said after)" 'incomplete /mon_groups/thief'
	steps +a "!echo \$PPID >$R/tasks" 60 \
		"!echo \$PPID >\$(echo $R/mon_groups/aet-stat-*)/tasks" -a
	expect "$(said a 5)" incomplete 'when it was put back before the end'
}

test_an_idle_group_that_is_removed_is_made_again()
{
	start
	steps +a -a "!rmdir $R/mon_groups/aet-stat-*" +b 20 -b
	expect_section b 20
}

test_a_developer_measures_without_root()
{
	start gid=65534
	chgrp 65534 $R/mon_groups
	chmod 1775 $R/mon_groups
	as_nobody 'sections +a 60 +b 100 -b -a @between ++all { +c 60 -c } join -all @after' >$REPORT
	expect "$(grep ^error $REPORT)" '' errors
	expect_section b 100
	expect_section c 60
	expect_between "$(said a)" 0.64 0.67 'the outer one, with the work of the library itself'
	expect_between "$(said all)" 0.24 0.27 'the process'
	expect "$(said all 5) $(said between) $(said after)" '- / /' 'flags, and its group afterwards'
	expect_tidy
}

test_misuse_is_refused_and_loses_nothing()
{
	expect_status 1 sections +a
	expect_match "$OUTPUT" '^error 19 the intel_aet module is not loaded; '
	start
	sections -a +a +b -a =c "+$(printf '%0256d' 0)" 20 -b -a >$REPORT
	expect "$(said error | xargs)" '22 22 2 36' errors
	expect_section b 20
	# shellcheck disable=SC2046 # one step a word
	expect_match "$(sections $(yes +deep | head -n 65))" '^error 7 sections nest 64 deep'
	expect_match "$(as_nobody 'sections +a')" '^error 13 no permission to read'
	expect_tidy
}

test_work_that_is_handed_to_an_older_thread_is_flagged()
{
	start
	steps { meet 40 meet pause } '!usleep 9000' +a meet meet -a cancel
	expect "$(said a 5)" incomplete 'while it lives on'
	steps { meet 40 } +a meet join -a
	expect "$(said a 5)" incomplete 'when it has ended'
	steps +a { +b 20 -b } join -a
	expect "$(said a 5) $(said b 5)" 'incomplete -' 'when it leaves for a section of its own'
}

test_a_section_that_only_waits_is_not_flagged()
{
	start
	steps { pause } { meet 150 } meet +a '!usleep 50000' -a cancel
	expect "$(said a 5)" - 'beside an idle thread and a busy one'
}

test_the_process_counts_its_older_children_and_a_thread_flags_them()
{
	local pool='mkfifo /tmp/job /tmp/done; (read -r _ </tmp/job; work 40; echo >/tmp/done) &'
	local ask='!echo >/tmp/job; read -r _ </tmp/done; rm /tmp/job /tmp/done'

	start
	sh -c "$pool exec sections ++a '$ask' -a" >$REPORT
	expect_between "$(said a)" 0.16 0.2 joules
	expect "$(said a 5)" - flags
	sh -c "$pool exec sections +a '$ask' -a" >$REPORT
	expect "$(said a 5)" incomplete "a thread's flags"
}

test_a_name_inside_itself_is_in_its_total_once()
{
	start
	steps +a 20 +a 20 -a -a =a
	expect_near "$(said a | tail -n 1)" "$WATTS * 0.04" joules
}

# While this lock is held, "aet follow" is between its look at a thread and its move.
test_no_thread_is_moved_while_follow_moves_one()
{
	local command

	start
	mkdir -p /run/aet-follow
	touch /run/aet-follow/moves.lock
	for command in 'sections +a "!touch /tmp/moved" -a' 'aet stat touch /tmp/moved'; do
		hold-lock /run/aet-follow/moves.lock \
			"$command >/dev/null 2>&1 & usleep 200000; [ ! -e /tmp/moved ]"
		eventually rm /tmp/moved
		eventually expect_tidy
	done
	rm -r /run/aet-follow
}

test_the_manuals_example()
{
	start
	expect "$(example | xargs)" 'job 1.00 J in 1 run(s) step 0.60 J in 3 run(s)'
}

run_tests "$@"
