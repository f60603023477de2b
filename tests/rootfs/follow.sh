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

# workload_of PID: whose its group is, as KIND:NAME; pool:TENANT or pool:common for a pool.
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

# sum_of COLUMN [KEY VALUE]: over the rows of aet list workloads, past ones too.
sum_of()
{
	aet list workloads -x '|' -o "$1,${2:-name}" |
		awk -F '|' -v value="${3:-}" 'value == "" || $2 == value { sum += $1 }
			END { printf "%.6f\n", sum }'
}

# joules NAME: of the workloads of that name.
joules()
{
	sum_of joules name "$1"
}

# The root's files lack what arrived as aetfs was being mounted, which is in the "removed" row.
machine_joules()
{
	awk -F '\t' -v joule=$JOULE 'rows { sum += $10 } $1 == "columns" { rows = 1 }
		END { printf "%.6f\n", sum / joule }' $SNAPSHOT
}

expect_rows_to_add_up()
{
	charge no
	[ ! -e "/proc/$DAEMON" ] || kill -HUP "$DAEMON"
	usleep 200000
	expect_near "$(sum_of joules)" "$(machine_joules)" 'all workloads' 0.01
	charge yes
}

is_following()
{
	aet list workloads | grep -q '^system  *(idle) '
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
	eventually is_following
}

# dwell CGROUP: a sleeping process there, as $!.
dwell()
{
	mkdir -p "$C$1"
	enter write "$C$1" sleep 1000 &
	eventually grep -qFx "0::$1" /proc/$!/cgroup
}
