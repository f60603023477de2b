# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --icount --append rdt=!cmt --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# Nobody waits for a program that is held up. The guest's clock counts instructions, so
# the limits here tell work (milliseconds) from waiting (seconds) whatever the host's load.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

G=$R/mon_groups
SLOW=/sys/fs/cgroup/slow

cat >/tmp/others <<END
set -e
for group in $LOWER/mon_groups/other $G/another; do
	mkdir \$group
	rmdir \$group
done
cat $SNAPSHOT $R/mon_data/mon_PERF_PKG_00/core_energy >/dev/null
END

# For a listener, which lets nothing through until this has ended.
OTHERS='timeout -s KILL 1 sh /tmp/others'

# beside FILE LIMIT COMMAND: others get on while a cgroup with that limit repeats COMMAND.
beside()
{
	local status=0 slow

	start
	seq 500 | sed "s|^|$G/g|" | xargs mkdir
	put '+cpu +memory' /sys/fs/cgroup/cgroup.subtree_control
	mkdir -p $SLOW
	sh -c "echo 0 >$SLOW/cgroup.procs; while :; do $3; done" &
	slow=$!
	usleep 20000
	put "$2" "$SLOW/$1"
	for _ in 1 2 3 4 5; do
		usleep 300000
		timed sh /tmp/others 2>>/tmp/times || status=1
	done
	grep -Eq '^(nr_throttled|high) [1-9]' $SLOW/cpu.stat $SLOW/memory.events || status=2
	put max "$SLOW/$1"
	kill -9 $slow
	wait
	eventually rmdir $SLOW
	expect $status 0 status
	slow=$(sort -n /tmp/times | awk 'END { print $1 / 1e9 }')
	rm /tmp/times
	expect_between "$slow" 0 0.25 'seconds that the others took'
}

test_a_reader_that_is_short_of_cpu()
{
	beside cpu.max '1000 1000000' "read -r line <$SNAPSHOT"
}

test_a_reader_that_is_short_of_memory()
{
	beside memory.high 512K "read -r line <$SNAPSHOT"
}

test_a_listener_that_permits_no_open()
{
	start
	listener open $LOWER "cat $R/tasks & usleep 100000; $OTHERS"
	expect "$(grep -c unmeasured $SNAPSHOT)" 0 'flagged rows'
}

test_a_listener_that_permits_no_read()
{
	start
	listener read $LOWER "ls $G & usleep 100000; $OTHERS"
}

test_a_listener_does_not_hold_up_the_mount()
{
	load
	mount_resctrl
	mkdir $G/a
	listener open $LOWER "timeout -s KILL 1 mount -t aetfs $R $R"
	expect "$(reading $G/a)" 0.000000
}

run_tests "$@"
