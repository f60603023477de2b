# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --icount --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# aet stat on a client whose work is done by a daemon.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

SOCKET=/tmp/socket
BOX=/sys/fs/cgroup/box

# in_background COMMAND...: until the test ends.
in_background()
{
	"$@" >/dev/null 2>&1 &
	daemons="${daemons:-} $!"
	trap 'kill $daemons; wait; rm -f $SOCKET /tmp/job /tmp/done; [ ! -d $BOX ] || rmdir $BOX' EXIT
}

start_daemon()
{
	start
	in_background errand $SOCKET
	eventually test -S $SOCKET
}

# expect_flagged REGEX COMMAND...
expect_flagged()
{
	local note="$1"

	shift
	expect_status 125 measure --strict "$@"
	expect "$(cell core_energy 1)" incomplete "flags of '$*'"
	expect_match "$(grep '^#' $REPORT)" "$note"
}

test_a_daemon_behind_a_unix_socket()
{
	start_daemon
	expect_flagged 'in process [0-9]+ \((errand|work)\).*Measure it with -p' errand $SOCKET 'work 50'
	ln -sf /usr/bin/errand /tmp/docker
	expect_flagged "container's energy" -r 2 /tmp/docker $SOCKET 'work 30'
}

test_a_daemon_behind_a_port_or_a_named_pipe()
{
	start
	ip link set lo up
	in_background nc -ll -p 7000 -e work 50
	eventually sh -c 'netstat -lnt | grep -q 7000'
	expect_flagged 'A daemon worked' sh -c 'usleep 90000 | nc 127.0.0.1 7000'
	mkfifo /tmp/job /tmp/done
	in_background sh -c 'read -r _ </tmp/job; work 50; echo >/tmp/done; exec sleep 1000'
	expect_flagged 'A daemon worked' sh -c 'echo >/tmp/job; read -r _ </tmp/done'
}

# As containerd does for dockerd, another daemon starts the work, and it may outlive the client.
test_work_that_is_started_in_a_cgroup_of_its_own()
{
	start_daemon
	mkdir $BOX
	mkfifo /tmp/job /tmp/done
	in_background sh -c "read -r _ </tmp/job
		sh -c 'echo 0 >$BOX/cgroup.procs; echo >/tmp/done; exec usleep 100000'
		exec sleep 1000"
	expect_flagged 'A daemon worked' errand $SOCKET 'echo >/tmp/job; read -r _ </tmp/done'
	eventually grep -q 'populated 0' $BOX/cgroup.events
}

test_a_command_that_only_waits_is_not_flagged()
{
	start_daemon
	in_background sh -c 'while :; do work 5; usleep 10000; done'
	measure --strict usleep 100000
	measure --strict errand $SOCKET 'usleep 100000'
	measure --strict sh -c "errand /tmp/done & usleep 9000; errand /tmp/done 'work 40'
		kill \$!; wait" 2>/dev/null
}

run_tests "$@"
