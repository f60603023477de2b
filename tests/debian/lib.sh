# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For scripts that run in the Debian guest. Each is a scenario: its test_ functions
# are steps, and a step goes on from the state that the one before it left. The
# caller, in tests/system, names the steps in their order.
# shellcheck source=tests/rootfs/lib.sh
. /test/guest-lib.sh

PATH=$PATH:/test/usr/bin
COUNTS=/var/tmp/device-counts

usleep()
{
	/test/bin/busybox usleep "$1"
}

all_tests()
{
	fail "this is a scenario; name its steps in their order"
}

reset_server()
{
	journalctl -b -q -n 25 -o short-monotonic
}

mounts()
{
	awk '$3 == "resctrl" || $3 == "aetfs" { printf "%s%s:%s", n++ ? " " : "", $3, $2 }' /proc/mounts
}

expect_no_failed_unit()
{
	expect "$(systemctl --failed --no-legend --plain)" '' 'failed units'
}

# Work in a new group, and compare its joules with the device's.
measures()
{
	local group=$R/mon_groups/$1

	aet run --group "$1" -- taskset -c 0 spin 1
	sleep 0.2
	expect_near "$(reading "$group")" "$(oobmsm joules 0 "$(rmid "/mon_groups/$1")")" 0.01 joules
	expect_between "$(reading "$group")" 1 1000 joules
}

# let_dkms_copy MODULE: in place of compiling it, which takes minutes. tests/system/install does that.
let_dkms_copy()
{
	put "MAKE[0]='cp $1 . && :'" /etc/dkms/intel-aet.conf
}

# note_run WORKLOAD COMMAND...: keep the device's own count for that run. Its RMID is that of the
# group, other than our own, which has counted most meanwhile.
note_run()
{
	local name=$1 own

	shift
	own=/mon_groups/$(sed -n 's/^mon://p' /proc/self/cpu_resctrl_groups)
	cat $SNAPSHOT >/tmp/before-run
	"$@"
	# shellcheck disable=SC2046 # its RMID, and its joules before the run
	set -- $(awk -F '\t' -v own="$own" '$9 ~ /aet-w-/ && $9 != own {
			if (FNR == NR) before[$1] += $10; else { after[$1] += $10; rmid[$1] = $4 }
		}
		END {
			for (id in after) if (after[id] - before[id] > most) {
				most = after[id] - before[id]; found = id
			}
			printf "%d %.6f\n", rmid[found], before[found] / 2 ^ 18
		}' /tmp/before-run $SNAPSHOT)
	echo "$(date +%s%N) $name $(oobmsm joules all "$1" | awk -v before="$2" '{ print $1 - before }')" \
		>>$COUNTS
	sync $COUNTS
}

# device WORKLOAD: the sum of those counts, through all boots.
device()
{
	awk -v name="$1" '$2 == name { sum += $3 } END { print sum }' $COUNTS
}
