# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --machine scarce --icount --timeout 900
# kernels:
# more-kernels: 6.12
#
# aet follow with more workloads than its 16 RMIDs.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

# doze CGROUP MILLISECONDS [CPU]: a process there, as $!, that works once it is woken.
doze()
{
	mkdir -p "$C$1" /tmp/gates
	enter write "$C$1" taskset -c "${3:-0-3}" sh -c "mkfifo /tmp/gates/\$\$
		exec work -g /tmp/gates/\$\$ $2" &
	eventually test -p /tmp/gates/$!
}

wake()
{
	: >"/tmp/gates/$1"
	rm "/tmp/gates/$1"
}

is_pooled()
{
	workload_of "$1" | grep -q '^pool:'
}

# crowd COUNT: so many idle services, which have each run more lately than all before them.
crowd()
{
	local number

	for number in $(seq "$1"); do
		mkdir "$C/idle$number.service"
		enter write "$C/idle$number.service" sleep 1000 &
	done
	sleep 6
}

# pool PID...: keep other workloads waking until these have lost their groups.
pool()
{
	local pid number=0

	for pid; do
		until is_pooled "$pid"; do
			number=$((number + 1))
			[ $number -le 20 ] || fail "$pid was never pooled"
			enter write "$C/idle$number.service" work 10
			sleep 1
		done
	done
	sleep 6
}

test_a_sleeper_that_wakes_gets_a_group_within_a_second()
{
	local busy

	start
	follow
	doze /busy.service 1200
	busy=$!
	crowd 20
	pool $busy
	expect "$(aet list workloads | grep -c '^service')" 21 'rows'
	wake $busy
	sleep 1
	is_in $busy service:busy.service
	wait $busy
	sleep 1
	expect_near "$(joules busy.service)" "$WATTS * 1.2" 'its joules' 1
	expect_between "$(sum_of core_estimated name busy.service)" 0.001 $WATTS 'the estimated part'
	expect_match "$(aet list workloads)" '^service +busy.service .* estimated '
	expect_match "$(aet doctor)" 'following +[0-9.]+% .* was measured, and [1-9][0-9] of 2'
	expect_rows_to_add_up
}

# excess CPU WATTS: the joules of the namespace on that CPU, less those of its CPU time.
excess()
{
	kill -HUP "$DAEMON"
	usleep 100000
	seq $((10 + $1 / 2)) 2 25 | xargs printf "$C/kubepods/pod%032d/cpu.stat\n" |
		xargs awk -v joules="$(sum_of joules namespace "ns$1")" -v watts="$2" \
			'/^usage/ { joules -= watts * $2 / 1e6 } END { printf "(%f)", joules }'
}

test_each_namespace_is_measured_though_its_pods_share()
{
	local pod uid id fast slow pids=''

	start
	follow
	oobmsm cpu 0 6000 0
	oobmsm cpu 2 2000 0
	for pod in $(seq 10 25); do
		uid=$(printf %032d "$pod") id=$(printf %064d "$pod")
		mkdir -p "/var/log/pods/ns$((pod % 2 * 2))_pod${pod}_$uid"
		doze "/kubepods/pod$uid/$id" 50 $((pod % 2 * 2))
		pids="$pids $!"
	done
	sleep 8
	fast=$(excess 0 6) slow=$(excess 2 2)
	for pod in $pids; do
		wake "$pod"
	done
	# shellcheck disable=SC2086 # a list
	wait $pids
	sleep 1
	rm -r /var/log/pods
	expect "$(aet list workloads | grep -c '^container')" 16 'rows'
	# Within 1% of what its eight pods have used since they were woken.
	expect_near "$(awk "BEGIN { print 6 * 0.4 + $(excess 0 6) - $fast }")" '6 * 0.4' ns0 1
	expect_near "$(awk "BEGIN { print 2 * 0.4 + $(excess 2 2) - $slow }")" '2 * 0.4' ns2 1
	oobmsm cpu 0 0 0
	oobmsm cpu 2 0 0
}

test_churn_uses_up_no_rmid_and_every_job_keeps_its_name()
{
	local job groups

	start
	follow
	crowd 12
	groups=$(followed)
	oobmsm occupy 0 all 1000000
	for job in $(seq 40); do
		mkdir "$C/$job.scope"
		enter write "$C/$job.scope" work 15
		rmdir "$C/$job.scope"
		[ "$job" != 20 ] || { mkdir $C/long.service && enter write $C/long.service work 300; }
	done
	oobmsm occupy 0 all 0
	sleep 1
	expect "$(followed)" "$groups" 'the groups'
	expect "$(aet list workloads -o kind,joules | awk '$1 == "scope" && $2 > 0' | wc -l)" 40 \
		'jobs that were billed'
	expect_near "$(joules long.service)" "$WATTS * 0.3" 'the long one' 3
	expect_rows_to_add_up
}

test_a_tally_that_is_written_in_pieces_is_whole()
{
	start
	follow
	crowd 250
	kill -9 "$DAEMON"
	wait "$DAEMON" || true
	follow
	expect_between "$(stat -c %s /run/aet-follow/tally)" 65536 1e6 'its bytes'
	expect "$(aet list workloads -o name | grep -c '^idle[0-9]*\.service')" 250 rows
	expect_rows_to_add_up
}

test_one_that_takes_its_cpu_time_away_leaves_nobody_its_bill()
{
	local honest cheat

	start
	follow
	doze /honest.service 10
	honest=$!
	doze /cheat.service 200
	cheat=$!
	crowd 20
	pool $honest $cheat
	kill -STOP "$DAEMON"
	wake $honest
	wake $cheat
	wait $honest $cheat
	rmdir $C/cheat.service
	kill -CONT "$DAEMON"
	sleep 1
	expect_between "$(joules honest.service)" 0.03 0.08 'the honest one'
	expect_near "$(joules cheat.service)" "$WATTS * 0.2" 'the other' 5
}

# The next deal takes its snapshot, and then waits for worker.service's CPU time.
stall_a_deal()
{
	mkfifo /tmp/stall
	mount --bind /tmp/stall $C/worker.service/cpu.stat
}

# work_in_the_stall PID
work_in_the_stall()
{
	exec 7>/tmp/stall
	wake "$1"
	wait "$1"
	umount -l $C/worker.service/cpu.stat
	cat $C/worker.service/cpu.stat >&7
	exec 7>&-
	rm /tmp/stall
	sleep 2
}

test_a_daemon_that_is_held_up_in_a_deal_bills_the_right_one()
{
	local worker

	start
	follow
	dwell /worker.service
	doze /worker.service 200
	worker=$!
	crowd 20
	pool $worker
	stall_a_deal
	enter write $C/worker.service work 1
	kill -HUP "$DAEMON"
	work_in_the_stall $worker
	expect_near "$(joules worker.service)" "$WATTS * 0.2" 'its joules' 5
}

test_time_that_is_ahead_of_the_energy_leaves_a_share_to_one_whose_time_is_gone()
{
	local worker gone before

	start
	follow
	dwell /worker.service
	doze /worker.service 200
	worker=$!
	doze /gone.service 20
	gone=$!
	crowd 20
	pool $worker $gone
	before=$(joules gone.service)
	kill -STOP "$DAEMON"
	wake $gone
	wait $gone
	rmdir $C/gone.service
	stall_a_deal
	kill -HUP "$DAEMON"
	kill -CONT "$DAEMON"
	# The SIGCHLD for that would interrupt our opening the pipe.
	usleep 10000
	work_in_the_stall $worker
	expect_between "$(awk "BEGIN { print $(joules gone.service) - $before }")" 0.035 0.09 \
		'what it is dealt of its 0.08 J'
}

test_stat_measures_a_sleeper_alone_and_a_loan_stays_its_lenders()
{
	local sleeper before

	start
	follow
	doze /sleeper.service 100
	sleeper=$!
	dwell /shell.service
	crowd 20
	pool $sleeper "$(cat $C/shell.service/cgroup.procs)"
	measure --workload sleeper.service -- sh -c ": >/tmp/gates/$sleeper
		for n in \$(seq 12); do enter write $C/idle\$n.service work 10; sleep 1; done"
	expect_near "$(cell core_energy)" "$WATTS * 0.1" 'what stat says' 3

	before=$(joules shell.service)
	enter write $C/shell.service sh -c 'usleep 20000; aet stat -o /dev/null work 900'
	sleep 2
	expect_near "$(joules shell.service)" "$before + $WATTS * 0.9" 'the lender' 3
	expect_rows_to_add_up
}

test_nothing_is_lost_or_falls_when_the_daemon_is_killed()
{
	local pooled dead

	start
	follow
	doze /pooled.service 100
	pooled=$!
	crowd 20
	pool $pooled
	kill -9 "$DAEMON"
	wait "$DAEMON" || true
	wake $pooled
	wait $pooled
	usleep 10000
	dead=$(joules '(unfollowed)')
	expect_near "$dead" "$WATTS * 0.1" 'while it is dead' 3
	expect_rows_to_add_up
	follow
	sleep 2
	expect_between "$(joules '(unfollowed)')" "$dead" 0.45 'under the next'
	expect "$(aet list workloads | grep -c '^service')" 21 'rows'
	expect_rows_to_add_up
	kill "$DAEMON"
	wait "$DAEMON"
	expect_rows_to_add_up
}

test_ranks_are_placed_at_once_and_an_undone_placing_within_a_minute()
{
	local job=$C/system.slice/slurmstepd.scope/job_1 pid

	start
	follow
	mkdir -p $job
	for pid in $(seq 200); do
		enter write $job sleep 1000 &
	done
	sleep 1
	expect "$(wc -l <"$R/mon_groups/$(place $! | cut -d : -f 2)/tasks")" 200 'ranks in its group'
	put $! $R/tasks
	sleep 59
	is_in $! job:1
}

test_a_tenant_takes_no_rmid_and_cannot_make_it_spin()
{
	local tree=$C/user.slice/user-65534.slice/user@65534.service before other

	start
	follow
	dwell /lxc.payload.other
	other=$!
	mkdir -p $tree/1 $tree/2 $tree/3
	chown -R 65534 $tree
	for id in $(seq 20); do
		dwell "${tree#"$C"}/libpod-$(printf %064d "$id").scope"
		enter write "$tree/libpod-$(printf %064d "$id").scope" work 5
	done
	sleep 1
	is_in $other container:other

	enter write $tree/1 su nobody -c "exec enter flood $tree/2 $tree/3" &
	before=$(cut -d ' ' -f 1 "/proc/$DAEMON/schedstat")
	sleep 2
	expect_between $(($(cut -d ' ' -f 1 "/proc/$DAEMON/schedstat") - before)) 1 3e8 \
		'nanoseconds of CPU time in 2 s'
	dwell /lxc.payload.late
	eventually is_in $! container:late
}

run_tests "$@"
