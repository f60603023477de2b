# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --icount --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# aet stat on what is running already, and without root.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

SERVICE=/sys/fs/cgroup/system.slice/nginx.service

# waiting_work THREADS ARGUMENT...: start work behind the gate as $pid, and see its threads.
waiting_work()
{
	local threads="$1"

	shift
	close_gate
	work -g $GATE "$@" >/tmp/seconds &
	pid=$!
	eventually has_threads "$threads" work
}

# The groups of all threads of work, with their numbers.
places()
{
	grep -lx work /proc/[0-9]*/task/*/comm | cut -d / -f 5 | while read -r tid; do
		place "$tid" | sed 's/aet-stat-.*/ours/'
		echo
	done | sort | uniq -c | xargs
}

# in_service COMMAND-LINE
in_service()
{
	sh -c "echo \$\$ >$SERVICE/cgroup.procs; usleep 5000; $1; :"
}

test_process_with_threads_and_children()
{
	start
	waiting_work 6 -v -t 2 -c 2 -f 4 60
	aet stat -x, -o $REPORT --strict -p $pid -I 20 &
	eventually holds 6
	open_gate
	expect_exit 0 $!
	joules=$(cell core_energy | awk '{ s += $1 } END { print s }')
	expect_near "$joules" "$(device_joules)" 'attach, by the device'
	expect_near "$joules" "$WATTS * $(cat /tmp/seconds)" 'attach, by CPU time'
	expect_between "$(cell core_energy | wc -l)" 3 99 intervals
	expect_tidy
}

test_a_process_that_has_ended_is_refused()
{
	start
	sh -c 'usleep 1000 & echo $! >/tmp/zombie; exec sleep 1000' &
	eventually sh -c 'grep -q zombie /proc/$(cat /tmp/zombie)/status'
	expect_refusal 'there is no process' aet stat --strict -p "$(cat /tmp/zombie)"
	kill $!
	wait
}

test_a_tree_that_forks_while_we_attach()
{
	start
	sh -c 'for i in $(seq 60); do sleep 1000 & done; wait' &
	pid=$!
	measure -p $pid -- sh -c "until [ \$(pidof sleep | wc -w) = 60 ]; do usleep 9000; done
		cat $R/mon_groups/aet-stat-*/tasks >/tmp/tasks"
	expect "$(wc -l </tmp/tasks)" 61 tasks
	# shellcheck disable=SC2046
	kill $(cat /tmp/tasks)
	wait
}

test_one_group_a_control_group_and_all_restored()
{
	start
	mkdir $R/gold
	waiting_work 4 -t 2 -c 1 0
	put $pid $R/gold/tasks
	aet stat -x, -o $REPORT -p $pid &
	eventually holds 4
	expect "$(places)" '3 /:ours 1 gold:ours'
	kill -INT $!
	expect_exit 130 $!
	expect "$(places)" '3 /: 1 gold:'
	expect_match "$(cell core_energy)" '^0' report
	expect_tidy
	open_gate
	wait
}

test_tasks_of_a_monitor_group_are_refused_or_given_back()
{
	start
	mkdir $R/mon_groups/web $R/mon_groups/db
	waiting_work 3 -c 2 0
	# shellcheck disable=SC2046
	set -- $(cat /proc/$pid/task/$pid/children)
	put "$1" $R/mon_groups/web/tasks
	put "$2" $R/mon_groups/db/tasks
	expect_refusal "task $1 is in monitor group /mon_groups/web; .*--steal" measure -p $pid
	expect "$(places)" '1 /: 1 /:db 1 /:web'
	expect_tidy
	aet stat -x, -o $REPORT --steal -p $pid &
	eventually holds 3
	kill $!
	expect_exit 143 $!
	expect "$(place $pid) $(place "$1") $(place "$2")" '/: /:web /:db'
	open_gate
	wait
}

test_a_child_of_a_stolen_task_goes_to_its_parents_group()
{
	start
	mkdir $R/mon_groups/web
	close_gate
	sleep 1000 &
	other=$!
	sh -c "work -g $GATE 0; sleep 1000 & echo \$! >/tmp/pid; wait" &
	pid=$!
	eventually has_threads 1 work
	put $pid $R/mon_groups/web/tasks
	rm -f /tmp/pid
	measure --steal -p $other,$pid -- \
		sh -c "exec 9<>$GATE; until [ -s /tmp/pid ]; do usleep 9000; done"
	expect "$(place "$(cat /tmp/pid)") $(place $other)" '/:web /:'
	kill $other "$(cat /tmp/pid)"
	wait
}

test_bad_targets()
{
	start
	waiting_work 2 -t 2 0
	echo precious >$REPORT
	expect_refusal 'no process 99999' measure -p 99999
	expect_refusal "is a thread of process $pid" \
		measure -p "$(cd /proc/$pid/task && echo * | tr ' ' ,)"
	expect_refusal "cannot read cgroup 'nowhere'" measure --cgroup nowhere
	expect_refusal "no group 'nowhere'" measure --group nowhere
	expect_refusal "no event 'joules'" measure -e joules true
	expect "$(cat $REPORT)" precious 'the earlier report'
	open_gate
	wait
}

test_a_reader_that_goes_away()
{
	start
	waiting_work 1 0
	aet stat -p $pid -I 10 -o - 2>/dev/null | head -n 1 >/dev/null
	expect_tidy
	open_gate
	wait
}

test_cgroup_follows_arrivals_and_restarts()
{
	start
	mkdir -p $SERVICE/worker
	waiting_work 2 -v -t 2 20
	put $pid $SERVICE/worker/cgroup.procs
	aet stat -x, -o $REPORT --cgroup system.slice/nginx.service &
	eventually holds 2
	open_gate
	wait $pid
	in_service 'work -v 60' >>/tmp/seconds
	usleep 110000
	rmdir $SERVICE/worker $SERVICE
	mkdir $SERVICE
	usleep 110000
	in_service 'work -v -f 3 20' >>/tmp/seconds
	kill -INT $!
	expect_exit 130 $!
	expect_near "$(cell core_energy)" "$(device_joules)" 'cgroup, by the device'
	expect_near "$(cell core_energy)" "$WATTS * ($(xargs </tmp/seconds | tr ' ' +))" \
		'cgroup, by CPU time'
	expect_between "$(cell coverage)" 95 100 coverage
	expect "$(cell core_energy 1)" '' flags
	rmdir $SERVICE
}

test_cgroup_coverage_shows_what_was_missed()
{
	start
	mkdir -p $SERVICE
	measure --cgroup $SERVICE -- sh -c "
		sh -c 'echo \$\$ >$SERVICE/cgroup.procs; usleep 20000; work 20'
		kill -STOP \$PPID
		sh -c 'echo \$\$ >$SERVICE/cgroup.procs; work 60'
		kill -CONT \$PPID"
	expect_between "$(cell coverage)" 22 29 coverage
	expect "$(cell core_energy 1)" incomplete flags
	rmdir $SERVICE
}

test_a_task_that_leaves_the_cgroup_is_given_back()
{
	start
	mkdir -p $SERVICE
	waiting_work 1 0
	put $pid $SERVICE/cgroup.procs
	aet stat -x, -o $REPORT --cgroup /system.slice &
	eventually holds 1
	put $pid /sys/fs/cgroup/cgroup.procs
	eventually holds 0
	kill $!
	open_gate
	wait
	rmdir $SERVICE
}

test_group_is_only_read()
{
	start
	charge no
	mkdir $R/gold $R/gold/mon_groups/web $R/mon_groups/web $R/mon_groups/db
	use /gold/mon_groups/web 100
	measure --group gold -- sh -c ". /aet.sh; expect_tidy; use /gold 1; use /gold/mon_groups/web 2 1
		mkdir $R/gold/mon_groups/brief; use /gold/mon_groups/brief 4
		rmdir $R/gold/mon_groups/brief; use /mon_groups/web 8"
	expect "$(cell core_energy),$(cell core_energy 1)" 7,
	expect_refusal "'web' may be .* or .*; give its path" measure --group web
	measure --group $R/mon_groups/web/ -I 10 --interval-count 3
	expect "$(cell core_energy | xargs)" '0 0 0'
	rm $REPORT
	measure --group db &
	eventually test -e $REPORT
	use /mon_groups/db 3
	rmdir $R/mon_groups/db
	expect_exit 0 $!
	expect "$(cell core_energy)" 3
	expect_match "$(cat $REPORT)" 'was removed'
}

test_a_developer_measures_without_root()
{
	start
	expect_refusal 'no permission to read the counters.*gid=' as_nobody 'aet stat true'
	umount $R
	mount_aetfs gid=65534
	expect_refusal 'Permission denied.*Measuring without root' as_nobody 'aet stat true'
	chgrp 65534 $R/mon_groups
	chmod 1775 $R/mon_groups
	as_nobody 'aet stat -x, -o - work 10' >$REPORT
	expect_near "$(cell core_energy)" "$(device_joules)" 'without root'
	as_nobody 'aet stat -x, -o - -p $$ -- true' >$REPORT
	expect_match "$(cell core_energy)" '^0'
	expect_refusal 'cannot move task .* not permitted; use sudo' as_nobody "aet stat -p $$"
	expect_tidy
	mkdir $R/mon_groups/web
	expect_error 'not permitted' as_nobody "rmdir $R/mon_groups/web"
}

run_tests "$@"
