# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --machine small --parallel --timeout 400
# kernels: 6.12
# more-kernels: debug 6.1 7.2 7.3 rt rt-debug
#
# The module's list of every thread, against /proc and cgroupfs.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

C=/sys/fs/cgroup

# listed TID: its process, RMID, flags and cgroup.
listed()
{
	threads list 256 | awk -v tid="$1" '$1 == tid { print $2, $3, $4, $5 }'
}

id_of()
{
	stat -c %i "$C$1"
}

# has_threads PID COUNT
has_threads()
{
	grep -qx "Threads:.$2" "/proc/$1/status"
}

test_each_thread_has_its_own_group_and_cgroup()
{
	local pid last

	start
	mkdir $R/gold $R/gold/mon_groups/web $C/app $C/app/part
	put threaded $C/app/part/cgroup.type
	threads sleep 20 &
	pid=$!
	eventually has_threads $pid 20
	put $pid $C/app/cgroup.procs
	last=$(sort -n $C/app/cgroup.threads | tail -n 1)
	put "$last" $C/app/part/cgroup.threads
	put $pid $R/gold/tasks
	put "$last" $R/gold/tasks
	put "$last" $LOWER/gold/mon_groups/web/tasks
	expect "$(listed $pid)" "$pid $(rmid /gold) 0 $(id_of /app)"
	expect "$(listed "$last")" "$pid $(rmid /gold/mon_groups/web) 0 $(id_of /app/part)"
	expect "$(listed 2)" "2 0 1 $(id_of /)" kthreadd
	rmdir $R/gold
	expect "$(listed "$last")" "$pid 0 0 $(id_of /app/part)"
	for room in 1 3 256; do
		expect "$(threads list $room | awk -v pid=$pid '$2 == pid { print $1 }')" \
			"$(find /proc/$pid/task/* -maxdepth 0 | sed 's|.*/||' | sort -n)" "by $room"
	done
	kill $pid
	wait
	rmdir $C/app/part $C/app
}

test_cpu_time_is_the_threads_own()
{
	start
	work 100000 &
	eventually awk '{ exit $14 + $15 < 50 }' /proc/$!/stat
	kill -STOP $!
	eventually grep -q stopped /proc/$!/status
	expect_near "$(threads list 256 | awk -v tid=$! '$1 == tid { print $6 }')" \
		"$(awk '{ print $14 + $15 + 1 }' /proc/$!/stat) * 1e7" nanoseconds 4
	kill -KILL $!
}

test_zombies_and_the_probe_are_left_out()
{
	local zombie probe

	start
	sh -c 'usleep 200000 & echo $! >/tmp/zombie; exec sleep 1000' &
	eventually sh -c 'grep -q zombie "/proc/$(cat /tmp/zombie)/status"'
	zombie=$(cat /tmp/zombie)
	probe=$(pidof aet-rmid-probe)
	expect "$(listed "$zombie")$(listed "$probe")" ''
	expect "$(listed $!)" "$! 0 0 $(id_of /)"
	kill $!
}

test_a_pid_namespace_sees_its_own_threads_by_its_own_ids()
{
	start
	mkdir $R/mon_groups/a
	unshare -pf sh -c "sleep 1000 & echo \$! >$R/mon_groups/a/tasks; exec threads list 2" >/tmp/list
	expect "$(cut -d ' ' -f 1-3 /tmp/list | xargs)" "1 1 0 2 2 $(rmid /mon_groups/a)"
}

test_bad_queries_and_other_users_are_refused()
{
	start mode=0444
	expect_error 'Invalid argument' threads ask 0 0
	expect_error 'Invalid argument' threads ask 1 -1
	expect_error 'Invalid argument' threads ask 1 2147483647
	expect_error 'Bad address' threads ask 1 0
	expect "$(threads ask 1 "$(cat /proc/sys/kernel/pid_max)")" 0 'threads past the last'
	expect_error 'IOC_THREADS: Operation not permitted' su nobody -c '/usr/bin/threads list 1'
	expect_error 'IOC_THREADS: Operation not permitted' unshare -r threads list 1
}

test_a_gauge_sums_one_rmid_over_the_packages()
{
	local rmid before

	start mode=0444
	mkdir $R/mon_groups/a $R/mon_groups/b
	rmid=$(rmid /mon_groups/a)
	before=$(threads gauge 1 "$rmid")
	use /mon_groups/a 3 0
	use /mon_groups/a 4 1
	use /mon_groups/b 9
	expect $(($(threads gauge 64 "$rmid") - before)) $((7 * JOULE))
	expect_error 'Invalid argument' threads gauge 65 "$rmid"
	expect_error 'Invalid argument' threads gauge 1 576
	expect_error 'Invalid argument' threads gauge 1 -1
	expect_error 'IOC_GAUGES: Operation not permitted' su nobody -c '/usr/bin/threads gauge 1 0'
}

test_threads_and_cgroups_may_come_and_go_meanwhile()
{
	start
	rm -f /tmp/stop
	until [ -e /tmp/stop ]; do
		mkdir $C/brief
		sh -c "echo 0 >$C/brief/cgroup.procs"
		eventually rmdir $C/brief
	done &
	threads race 1000 || { touch /tmp/stop && false; }
	touch /tmp/stop
	wait $!
}

run_tests "$@"
