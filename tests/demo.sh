# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # show() expands what it has printed
#
# What "make demo" runs in the emulated server.
set -e
# The serial port is a terminal even when our output goes to a file.
export NO_COLOR=1

show()
{
	echo "# $1"
	eval "$1"
}

tell()
{
	printf '\n%s\n' "$*"
}

tell "This server is emulated, and so is every figure below: a busy core draws a made-up 4 W."
tell "Load the module and mount it over resctrl, as 'sudo make load' does:"
insmod /lib/modules/intel_rapl_common.ko
insmod /lib/modules/intel_rapl_tpmi.ko
mkdir -p /var/lib
show 'insmod intel-aet.ko'
show 'mount -t resctrl resctrl /sys/fs/resctrl'
show 'mount -t aetfs /sys/fs/resctrl /sys/fs/resctrl'

tell "Keep a history, as the package's service does:"
show 'aet record &'

tell "For 2 s, keep one core of package 0 busy in one group, and another half busy in a second:"
show 'cd /sys/fs/resctrl/mon_groups'
show 'mkdir busy half'
show "taskset -c 0 sh -c 'echo \$\$ >busy/tasks; exec spin 2' &"
# shellcheck disable=SC2034
busy=$!
show "taskset -c 1 sh -c 'echo \$\$ >half/tasks; exec spin 2 50' &"
show 'wait $busy $!'

tell "Joules, by group and package:"
show 'cat /sys/fs/resctrl/mon_groups/busy/mon_data/mon_PERF_PKG_00/core_energy'
show 'cat /sys/fs/resctrl/mon_groups/busy/mon_data/mon_PERF_PKG_01/core_energy'
show 'cat /sys/fs/resctrl/mon_groups/half/mon_data/mon_PERF_PKG_00/core_energy'

tell "What one command costs:"
show 'aet stat -- spin 1' 2>&1

tell "A program that measures its own sections, as in Documentation/libaet.md:"
show example

tell "Now place nothing by hand: start the daemon, and then three plain cgroups."
show 'aet follow &'
sleep 1
show 'cd /sys/fs/cgroup'
show 'mkdir -p system.slice/web.service system.slice/db.service batch'
show "sh -c 'echo \$\$ >system.slice/web.service/cgroup.procs; exec spin 4' &"
show "sh -c 'echo \$\$ >system.slice/db.service/cgroup.procs; exec spin 4 50' &"
show "sh -c 'echo \$\$ >batch/cgroup.procs; exec spin 4 20' &"
sleep 0.5

tell "Who is drawing power now:"
show 'aet remove busy half'
show 'aet top -n 1 -d 2 --tree'
sleep 1

tell "There can be more workloads than RMIDs. This server has 192, and here are 300 more services:"
# shellcheck disable=SC2046 # one name a word
mkdir $(seq 300 | sed 's|.*|system.slice/s&.service|')
mkfifo /tmp/alarm
show "sh -c 'echo \$\$ >system.slice/s1.service/cgroup.procs; read </tmp/alarm; exec spin 2' &"
# shellcheck disable=SC2034
sleeper=$!
show 'for n in $(seq 2 300); do enter write system.slice/s$n.service sleep 100 & done'
sleep 5
show 'ls /sys/fs/resctrl/mon_groups | wc -l'
show 'aet list workloads | grep -c "^service *s[0-9]"'

tell "Each has its row. Sleepers share pools, and one that wakes gets an RMID of its own again:"
show 'echo >/tmp/alarm; wait $sleeper'
sleep 1
show 'aet list workloads -o name,joules,core_estimated,flags | grep -E "^(WORK|s[1-3]\.)"'

tell "And the bill, with shares of the rest of the packages and of DRAM:"
show 'aet report --top 8' 2>&1
