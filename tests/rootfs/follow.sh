# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For guest tests of aet follow, in place of aet.sh.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

C=/sys/fs/cgroup

# The daemon's groups that exist.
followed()
{
	local dir

	for dir in "$R"/mon_groups/aet-w-* "$R"/*/mon_groups/aet-w-*; do
		[ ! -d "$dir" ] || echo "$dir"
	done
}

# has_groups COUNT
has_groups()
{
	[ "$(followed | wc -l)" = "$1" ]
}

# workload_of PID: as KIND:NAME.
workload_of()
{
	awk -F '\t' '$1 == "kind" { printf "%s:", $2 } $1 == "name" { print $2 }' \
		"/run/aet-follow/$(sed -n 's/^mon://p' "/proc/$1/cpu_resctrl_groups")"
}

# is_in PID KIND:NAME
is_in()
{
	[ "$(workload_of "$1")" = "$2" ]
}

# joules NAME: of the workloads of that name, past ones too.
joules()
{
	aet export -e core_energy | grep -F "workload=\"$1\"," | grep '^aet_workload_core' |
		awk '{ sum += $NF } END { print sum + 0 }'
}

clear_away()
{
	local dir

	[ ! -e "/proc/$DAEMON" ] || { kill "$DAEMON" && wait "$DAEMON"; }
	for dir in "$C"/*/; do
		[ ! -d "$dir" ] || put 1 "$dir/cgroup.kill"
	done
	eventually sh -c "find $C -mindepth 1 -depth -type d -print0 | xargs -0r rmdir"
	rm -rf /run/aet-follow
}

# follow [OPTION]...: start the daemon as $DAEMON, and see its first sweep through.
follow()
{
	aet follow "$@" &
	DAEMON=$!
	trap clear_away EXIT
	eventually is_in $DAEMON 'system:(other)'
}

# dwell CGROUP: a sleeping process there, as $!.
dwell()
{
	mkdir -p "$C$1"
	enter write "$C$1" sleep 1000 &
	eventually grep -qFx "0::$1" /proc/$!/cgroup
}
