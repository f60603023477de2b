# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --with libaet --icount --timeout 600
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# aet follow on plain cgroups: what it counts, and what it leaves alone.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

ID=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

# expect_own NAME: it has 99% of the energy of its cgroup's CPU time, as is promised to a
# workload whose threads run for a second.
expect_own()
{
	usleep 10000
	expect_near "$(joules "$1")" "$WATTS * $(awk '/^usage/ { print $2 / 1e6 }' "$C$1/cpu.stat")" \
		"joules of $1" 1
}

# device_joules_beside NAME: each RMID of the daemon's but that workload's, with the device's count.
device_joules_beside()
{
	local group rmid

	group=$(aet list workloads -o name,group | awk -v name="$1" '$1 == name { print $2 }')
	awk -F '\t' -v group="$group" '$7 == 0 && $9 ~ /aet-w-/ && $9 != group { print $4 }' $SNAPSHOT |
		while read -r rmid; do
			echo "$rmid $(oobmsm joules all "$rmid")"
		done
}

test_a_busy_machine_and_both_ways_in()
{
	local way

	start
	follow
	mkdir $C/busy $C/write $C/clone
	enter write $C/busy work -t 4 90000 &
	eventually has_threads 4 work
	for way in write clone; do
		device_joules_beside /busy >/tmp/before
		enter $way $C/$way work -t 2 -c 1 1000
		expect_own /$way
		# Its group has been handed on by now. It is the one that has counted most.
		expect_near "$(device_joules_beside /busy | awk 'FNR == NR { was[$1] = $2; next }
			$2 - was[$1] > most { most = $2 - was[$1] } END { print most }' /tmp/before -)" \
			"$WATTS * 4" "the device's count by $way" 1
	done
	kill $!
}

test_names_and_kinds_follow_from_paths()
{
	local cgroup workload

	start
	dwell /system.slice/early.service
	follow
	eventually is_in "$(cat $C/system.slice/early.service/cgroup.procs)" service:early.service
	while read -r cgroup workload; do
		dwell "$cgroup"
		eventually is_in $! "$workload"
	done <<-END
		/system.slice/early.service/worker service:early.service
		/system.slice/system-getty.slice/getty@tty1.service service:getty@tty1.service
		/system.slice/web.service/forged.service service:web.service
		/init.scope scope:init.scope
		/user.slice/user-65534.slice/session-1.scope user:nobody
		/user.slice/user-65534.slice/user@65534.service/libpod-$ID.scope container:nobody/0123456789ab
		/system.slice/docker-$ID.scope container:0123456789ab
		/machine.slice/libpod-conmon-$ID.scope container:0123456789ab
		/kubepods/burstable/pod${ID%????????????????????????????????} pod:${ID%????????????????????????????????}
		/system.slice/slurmstepd.scope/job_42/step_0 job:42
		/lxc.payload.box/init.scope container:box
		/plain/deep cgroup:/plain/deep
	END
	is_in 2 'system:(kernel)'
	expect "$(place "$(pidof aet-rmid-probe)")" /: 'the probe'
}

test_a_late_and_awkward_name_is_filled_in_as_text()
{
	start
	follow
	dwell /docker/$ID
	eventually is_in $! container:0123456789ab
	mkdir -p /var/lib/docker/containers/$ID
	printf '%s\n' '{"Name": "/a\"\u001b\nb"}' >/var/lib/docker/containers/$ID/config.v2.json
	eventually is_in $! 'container:a"\033\012b'
	rm -r /var/lib/docker
	dwell '/a\x2db.scope'
	eventually is_in $! 'scope:a\134x2db.scope'
	expect_match "$(aet list workloads -j)" '"cgroup": *"/a\\\\(134)?x2db.scope"'
	expect_match "$(aet list workloads)" '^container +a"\\033\\012b '
}

test_every_view_names_them_and_the_rows_add_up()
{
	start
	follow
	dwell /system.slice/idle.service
	mkdir $C/system.slice/web.service
	enter write $C/system.slice/web.service work 9000 &
	eventually is_in $! service:web.service
	expect_match "$(aet top -n 1 -d 0.5)" '^ *(3\.9|4\.0)[0-9] .* web.service +service: work$'
	expect_match "$(aet top -n 1 -d 0.1 -t -f 'service:*' | sed 1,2d | xargs)" \
		'^service: [34]\.[0-9]+ W .* web.service work 0.00 0.0% 0.0 idle.service sleep$'
	expect_match "$(aet doctor)" '^ok +following +9[0-9]% of the energy'
	measure --strict --workload web.service -- usleep 500000
	expect_near "$(cell core_power)" $WATTS 'its power'
	expect_refusal "no workload 'none'" measure --workload none
	charge no
	expect_near "$(sum_of joules)" "$(machine_joules)" 'before the daemon has a SIGHUP' 0.3
	expect_rows_to_add_up
	expect_match "$(aet list workloads)" '^system +\(idle\) '
}

# ended_of NAME: when each of its rows ended, or "-".
ended_of()
{
	aet list workloads -o name,ended | awk -v name="$1" '$1 == name { print $2 ? $2 : "-" }'
}

has_ended()
{
	ended_of "$1" | grep -q '^2.*T'
}

test_a_restart_keeps_the_group_and_an_end_hands_it_on()
{
	local group

	start
	follow
	dwell /web.service
	eventually is_in $! service:web.service
	group=$(place $!)
	kill $!
	eventually rmdir $C/web.service
	usleep 100000
	dwell /web.service
	eventually is_in $! service:web.service
	expect "$(place $!) $(ended_of web.service)" "$group -" 'its group, and its one row'
	dwell /job
	eventually is_in $! cgroup:/job
	group=$R/mon_groups/$(place $! | cut -d : -f 2)
	kill $!
	eventually has_ended /job
	eventually test ! -e "/run/aet-follow/${group##*/}"
	test -d "$group"
}

test_a_renamed_container_has_its_new_name_from_then_on()
{
	local config=/var/lib/docker/containers/$ID/config.v2.json

	start
	follow
	mkdir -p "${config%/*}"
	echo '{"Name": "/old"}' >$config
	dwell /docker/$ID
	eventually is_in $! container:old
	enter write $C/docker/$ID work 100
	echo '{"Name": "/new"}' >$config
	sleep 61
	enter write $C/docker/$ID work 100
	eventually is_in $! container:new
	rm -r /var/lib/docker
	enter write $C/docker/$ID work 100
	has_ended old
	expect_near "$(joules old)" "$WATTS * 0.1" 'under its old name' 5
	expect_near "$(joules new)" "$WATTS * 0.2" 'under its new name' 5
}

test_a_thread_counts_where_it_is()
{
	local tid

	start
	follow
	mkdir -p $C/main/side
	put threaded $C/main/side/cgroup.type
	mkfifo /tmp/gate
	enter write $C/main work -t 2 -g /tmp/gate 100 &
	eventually has_threads 2 work
	tid=$(sort -n $C/main/cgroup.threads | tail -n 1)
	put "$tid" $C/main/side/cgroup.threads
	eventually is_in "$tid" cgroup:/main/side
	# Two sweeps or more.
	sleep 130
	is_in "$tid" cgroup:/main/side
	is_in $! cgroup:/main
	rm /tmp/gate
}

test_a_look_up_that_hangs_holds_up_no_placing_and_no_other_name()
{
	start
	follow
	mkfifo /tmp/passwd
	mount --bind /tmp/passwd /etc/passwd
	dwell /user.slice/user-65534.slice/session-1.scope
	eventually is_in $! user:65534
	mkdir -p /var/lib/docker/containers/$ID
	echo '{"Name": "/web"}' >/var/lib/docker/containers/$ID/config.v2.json
	dwell /docker/$ID
	eventually is_in $! container:web
	expect_match "$(cat "/proc/$DAEMON"/task/*/wchan)" 'wait_for_partner|fifo_open|pipe_wait'
	umount -l /etc/passwd
	rm -r /var/lib/docker /tmp/passwd
}

test_a_job_keeps_its_account_and_its_user_through_a_restart()
{
	local job=$C/system.slice/slurmstepd.scope/job_7

	start
	follow
	dwell "${job#"$C"}"
	enter write $job su nobody -c 'work 100; sleep 0.2'
	expect_near "$(sum_of joules user nobody)" "$WATTS * 0.1" 'before' 10
	kill "$DAEMON"
	wait "$DAEMON"
	follow
	enter write $job work 100
	expect "$(ended_of 7)" - 'its one row'
	expect_near "$(sum_of joules user nobody)" "$WATTS * 0.2" 'after' 10
}

test_the_tally_is_for_those_who_may_read_the_counters()
{
	start
	follow
	expect "$(stat -c '%a %g' /run/aet-follow/tally)" '640 0' 'by default'
	umount $R
	mount_aetfs gid=65534
	eventually sh -c 'stat -c "%a %g" /run/aet-follow/tally | grep -qx "640 65534"'
	as_nobody 'aet list workloads | grep -q kernel'
}

test_it_is_a_good_neighbour()
{
	local gold mine

	start
	mkdir $R/gold $R/mon_groups/mine
	follow
	aet run -g /gold sleep 1000 &
	gold=$!
	aet run -g mine sleep 1000 &
	mine=$!
	eventually has_threads 2 sleep
	mkdir $C/both
	put $mine $C/both/cgroup.procs
	put $gold $C/both/cgroup.procs
	eventually is_in $gold cgroup:/both
	expect_match "$(place $gold) $(place $mine)" '^gold:aet-w-[0-9]+ /:mine$'

	# As pqos -p and -r, and containerd, do.
	put $gold $R/gold/tasks
	followed | xargs rmdir
	kill -HUP "$DAEMON"
	eventually is_in $gold cgroup:/both
}

test_measuring_from_a_followed_shell_needs_no_steal_and_is_billed()
{
	start
	follow
	mkdir $C/shell
	enter write $C/shell sh -c "usleep 20000; aet stat --strict -x, -o $REPORT work 200
		sections +a 200 -a; cat /proc/self/cpu_resctrl_groups" >/tmp/said
	expect_near "$(cell core_energy)" "$WATTS * 0.2" 'the command'
	expect_match "$(xargs </tmp/said)" '^a 0\.80[0-9]* .* - res:/ mon:aet-w-'
	expect_own /shell
	expect_tidy
}

test_a_killed_daemon_is_taken_over_or_undone()
{
	local pid group

	start
	follow
	dwell /old
	pid=$!
	eventually is_in $pid cgroup:/old
	group=$(place $pid)
	expect_refusal 'another .aet follow. is running' aet follow --undo
	kill -9 "$DAEMON"
	wait "$DAEMON" || true
	expect_status 1 aet doctor
	expect_match "$OUTPUT" "^FAIL +following +a killed 'aet follow'"
	dwell /new
	follow
	expect "$(place $pid)" "$group" 'its group'
	eventually is_in "$(cat $C/new/cgroup.procs)" cgroup:/new

	kill -9 "$DAEMON"
	wait "$DAEMON" || true
	aet follow --undo
	expect "$(followed)$(place $pid) $(ls /sys/kernel/tracing/instances)" '/: ' 'what is left'
}

test_it_outlasts_a_reload_and_ends_tidily()
{
	start
	follow
	umount $R
	rmmod intel_aet
	dwell /meanwhile
	load
	mount_aetfs
	eventually is_in $! cgroup:/meanwhile
	mkdir $C/after
	enter write $C/after work 1000
	expect_own /after
	kill "$DAEMON"
	expect_exit 0 "$DAEMON"
	expect "$(followed)$(place $!)" /: 'what is left'
}

test_it_waits_for_the_counters_and_outlasts_resctrl()
{
	aet follow --wait &
	DAEMON=$!
	trap clear_away EXIT
	dwell /early
	start
	eventually is_in $! cgroup:/early
	umount $R $R $LOWER
	mount_resctrl
	mount_aetfs
	eventually is_in $! cgroup:/early
}

test_a_sweep_mends_lost_events()
{
	local instance=/sys/kernel/tracing/instances/aet-follow lost

	start
	follow
	kill -STOP "$DAEMON"
	dwell /lost
	lost=$!
	mkdir $C/one $C/other
	timeout 1 enter flood $C/one $C/other || true
	expect_match "$(cat $instance/per_cpu/*/stats)" '^overrun: [1-9]'
	# Its own CPU's buffer may not have run over.
	: >$instance/trace
	timeout 1 enter flood $C/one $C/other || true
	kill -CONT "$DAEMON"
	eventually is_in $lost cgroup:/lost
}

test_without_tracepoints_it_says_so_and_sweeps()
{
	start
	unshare -m sh -c "mount -t tmpfs none /sys/kernel/tracing
		mkdir /sys/kernel/tracing/instances; exec aet follow" 2>/tmp/said &
	DAEMON=$!
	trap clear_away EXIT
	eventually is_following
	expect_match "$(cat /tmp/said)" "cannot use the kernel's tracepoints"
	dwell /seen
	eventually is_in $! cgroup:/seen
}

test_it_takes_no_real_time_where_that_would_keep_the_cpu_controller_off()
{
	start
	follow
	expect "$(cut -d ' ' -f 41 "/proc/$DAEMON/stat")" 1 'the policy, which is FIFO'
	clear_away
	mkdir -p /boot
	printf '#\nCONFIG_RT_GROUP_SCHED=y\n' >"/boot/config-$(uname -r)"
	follow
	rm /boot/config-*
	expect "$(cut -d ' ' -f 19,41 "/proc/$DAEMON/stat")" '-20 0' 'its nice value and policy'
}

test_a_plain_fork_wakes_nobody()
{
	local before

	start
	follow
	usleep 100000
	before=$(grep ctxt "/proc/$DAEMON/status")
	work -f 50 0
	expect "$(grep ctxt "/proc/$DAEMON/status")" "$before" 'its context switches'
}

test_what_it_cannot_do_it_says()
{
	start
	expect_refusal sudo as_nobody 'aet follow'
	expect_refusal 'cgroup2 is not mounted' unshare -m sh -c "umount $C && aet follow"
	mount -o remount,bind,ro $R
	expect_match "$(AET_MOUNT=$R timeout 1 aet follow 2>&1 || true)" 'cannot make .*Read-only'
	rm -r /run/aet-follow
}

run_tests "$@"
