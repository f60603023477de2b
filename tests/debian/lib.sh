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

# note_counts WORKLOAD...: keep the device's own count for each group that they have had lately.
note_counts()
{
	local name group rmid

	aet list -j workloads | jq -r '.workloads[] | select(.name | IN($ARGS.positional[])) |
		"\(.name) \(.group)"' --args "$@" | while read -r name group; do
		rmid=$(awk -F '\t' -v path="$group" '$9 == path && $7 == 0 { print $4 }' $SNAPSHOT)
		echo "$(sed -n 's/^epoch.//p' $SNAPSHOT)$group $name $(oobmsm joules all "$rmid")"
	done >>$COUNTS
	sync $COUNTS
}

# device WORKLOAD: the sum of those counts, through all boots.
device()
{
	awk -v name="$1" '$2 == name { last[$1] = $3 }
		END { for (group in last) sum += last[group]; print sum }' $COUNTS
}
