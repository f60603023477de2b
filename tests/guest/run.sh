# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet
# kernels: 6.12
# more-kernels: 6.1 7.3
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

WHERE='grep -v ^$ /proc/self/cpu_resctrl_groups'

# place [ARGUMENT]...: the groups of a command that "aet run" starts.
place()
{
	# shellcheck disable=SC2086
	aet run "$@" -- $WHERE | xargs
}

test_group_lasts_and_adds_up()
{
	local first

	start
	aet run --group web -- taskset 1 spin 0.1
	first=$(reading $R/mon_groups/web)
	expect_between "$first" 0.01 100 'first run'
	aet run -g web taskset 1 spin 0.1
	usleep 50000
	expect_between "$(reading $R/mon_groups/web)" "${first}1" 200 'both runs'
	expect "$(reading $R/mon_groups/web)" "$(oobmsm joules 0 "$(rmid /mon_groups/web)")" device
}

test_becomes_the_command()
{
	local status=0

	start
	# shellcheck disable=SC2016
	aet run --group web -- sh -c 'echo $$ >/tmp/pid; exit 7' &
	wait $! || status=$?
	expect "$status:$(cat /tmp/pid)" "7:$!" 'status and PID'
	aet run --group web -- nosuch || status=$?
	expect $status 127
	aet run --group web -- /etc/passwd || status=$?
	expect $status 126
}

test_keeps_the_control_group()
{
	start
	mkdir $R/gold
	expect "$(place -g /gold/)" 'res:gold mon:'
	expect "$(place -g /gold aet run -g 'a b')" 'res:gold mon:a b'
	expect "$(place -g '/gold/mon_groups/a b')" 'res:gold mon:a b'
}

test_leaves_no_group_silently()
{
	start
	expect_error 'counted in /mon_groups/outer.*--steal' aet run -g outer aet run -g inner true
	[ ! -e $R/mon_groups/inner ] || fail 'a refused run made its group'
	expect "$(place -g outer aet run -g inner --steal)" 'res:/ mon:inner'
	expect "$(place -g outer aet run -g outer)" 'res:/ mon:outer'
}

test_refusals_run_nothing()
{
	expect_error 'not loaded' aet run -g web touch /tmp/ran
	start
	expect_error 'cannot name a group' aet run -g ../x touch /tmp/ran
	expect_error 'cannot name a group' aet run -g '' touch /tmp/ran
	expect_error 'no group /info' aet run -g /info touch /tmp/ran
	expect_error 'group and a command' aet run touch /tmp/ran
	expect_error 'group and a command' aet run -g web
	expect_error sudo su nobody -c 'aet run -g web touch /tmp/ran'
	[ ! -e /tmp/ran ] || fail 'the command ran'
}

test_control_group_of_that_name_is_pointed_out()
{
	start
	mkdir $R/gold
	expect_match "$(aet run -g gold true 2>&1)" ' /mon_groups/gold;.* /gold$'
	expect "$(aet run -g /gold true 2>&1)$(aet run -g silver true 2>&1)" '' notes
}

# family: $! is a shell with a child, a grandchild, and a process of two threads or more.
family()
{
	mkfifo /tmp/gate
	setsid sh -c 'sleep 600 & sh -c "sleep 600; :" & work -t 2 -g /tmp/gate 1 & wait' &
	# shellcheck disable=SC2064 # this one, whatever is started later
	trap "kill -- -$!; rm /tmp/gate" EXIT
	eventually has_settled $!
}

# threads_of SESSION
threads_of()
{
	awk -v session="$1" '$6 == session { print $1 }' /proc/[0-9]*/task/*/stat | sort -n
}

has_settled()
{
	[ "$(pidof sleep | wc -w)" = 2 ] && [ "$(threads_of "$1" | wc -l)" -ge 6 ]
}

test_running_processes_join_with_their_descendants()
{
	start
	family
	aet run --group web --pid $!
	expect "$(sort -n $R/mon_groups/web/tasks)" "$(threads_of $!)" tasks
}

test_running_processes_keep_their_control_groups()
{
	start
	mkdir $R/gold
	family
	child=$(pidof sleep | cut -d " " -f 1)
	put "$child" $R/gold/tasks
	aet run -g web -p "$!,$child"
	expect "$(cat $R/gold/mon_groups/web/tasks)" "$child" tasks
	expect "$(sort -n $R/mon_groups/web/tasks)" "$(threads_of $! | grep -vx "$child")" tasks
}

test_refusal_moves_no_running_process()
{
	start
	mkdir $R/mon_groups/other
	family
	expect_error 'no process 999999' aet run -g web -p $!,999999
	expect_error 'pid' aet run -g web -p $!,
	expect_error 'exclude each other' aet run -g web -p $! true
	put "$(pidof sleep | cut -d " " -f 1)" $R/mon_groups/other/tasks
	expect_error 'counted in /mon_groups/other.*--steal' aet run -g web -p $!
	[ ! -e $R/mon_groups/web ] || fail 'a refused run made its group'
	aet run -g web --steal -p $!
	expect "$(sort -n $R/mon_groups/web/tasks)" "$(threads_of $!)" tasks
}

groups()
{
	(cd $R && find . -mindepth 2 -name tasks | sed 's/^.//; s|/tasks$||' | sort | xargs)
}

# Groups with a task, with a CPU, with a monitor group, and with nothing.
make_groups()
{
	start
	mkdir $R/mon_groups/busy $R/mon_groups/cpu $R/mon_groups/idle $R/gold $R/gold/mon_groups/idle
	put $$ $R/mon_groups/busy/tasks
	put 1 $R/mon_groups/cpu/cpus_list
}

test_remove_refuses_a_group_in_use()
{
	make_groups
	before=$(groups)
	expect_error '/mon_groups/busy has tasks; .*--force' aet remove /mon_groups/idle busy
	expect_error 'has CPUs' aet remove cpu
	expect_error 'has monitor groups' aet remove gold
	expect_error 'may be' aet remove idle
	expect_error 'no group' aet remove /mon_groups/idle nosuch
	expect_error 'root group' aet remove --force /
	expect_error 'no group is named' aet remove
	expect_error 'nothing else' aet remove --empty busy
	expect_error 'as root' su nobody -c 'aet remove /mon_groups/idle'
	expect "$(groups)" "$before" groups
	aet remove $R/mon_groups/idle/
	aet remove --force busy cpu gold
	expect "$(groups)" '' groups
}

test_remove_empty_takes_only_monitor_groups_with_nothing()
{
	make_groups
	expect "$(aet remove --empty | sort | xargs)" '/gold/mon_groups/idle /mon_groups/idle' removed
	expect "$(groups)" '/gold /mon_groups/busy /mon_groups/cpu' groups
}

run_tests "$@"
