# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --machine small --icount --timeout 900
# kernels:
# more-kernels: 6.12
#
# aet follow with more workloads than its 48 RMIDs.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

test_the_rest_are_in_their_ancestor_and_move_out()
{
	local first last

	start
	follow --reserve 30
	dwell /batch.slice/first.scope
	first=$!
	eventually is_in $first scope:first.scope
	for job in $(seq 11); do
		dwell "/batch.slice/$job.scope"
	done
	last=$!
	eventually has_groups 14
	eventually is_in $last slice:batch.slice
	expect_match "$(aet list workloads)" '^slice +batch.slice .* shared'
	expect_match "$(aet export)" '^aet_workload_shared.*"batch.slice"'
	expect_match "$(aet doctor)" '^warn +following +1 workload'
	seq 30 | sed "s|^|$R/mon_groups/reserved-|" | xargs mkdir
	kill $first "$(cat $C/batch.slice/1.scope/cgroup.procs)"
	eventually is_in $last scope:11.scope
}

test_short_jobs_leave_no_group_and_lose_no_joule()
{
	start
	follow
	mkdir $C/jobs
	for job in $(seq "${JOBS:-1000}"); do
		mkdir "$C/jobs/$job"
		enter write "$C/jobs/$job" work 1
		rmdir "$C/jobs/$job"
	done
	eventually has_groups 2
	oobmsm control 0 paused 1
	oobmsm control 1 paused 1
	usleep 10000
	expect_near "$(aet export | awk '/^aet_workload_core/ { sum += $NF } END { print sum }')" \
		"$(reading $R) + $(reading $R 1)" 'all workloads' 0.01
}

test_a_tenant_takes_no_rmid_and_cannot_make_it_spin()
{
	local tree=$C/user.slice/user-65534.slice/user@65534.service before

	start
	follow --reserve 30
	mkdir -p $tree
	chown -R 65534 $tree
	as_nobody "cd $tree && seq 10000 | xargs mkdir"
	for id in $(seq 20); do
		dwell "${tree#"$C"}/libpod-$(printf %064d "$id").scope"
	done
	eventually is_in $! user:nobody
	for service in $(seq 9); do
		dwell "/$service.service"
		eventually is_in $! "service:$service.service"
	done

	enter write $tree/1 su nobody -c "exec enter flood $tree/2 $tree/3" &
	before=$(cut -d ' ' -f 1 "/proc/$DAEMON/schedstat")
	sleep 2
	expect_between $(($(cut -d ' ' -f 1 "/proc/$DAEMON/schedstat") - before)) 1 3e8 \
		'nanoseconds of CPU time in 2 s'
	dwell /late.service
	eventually is_in $! service:late.service
}

run_tests "$@"
