# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For guest tests of aet record and aet report, in place of follow.sh.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

HISTORY=/var/lib/intel-aet/history.db

load_rapl()
{
	[ -e /lib/modules/intel_rapl_tpmi.ko ] || skip 'this kernel has no RAPL by TPMI'
	[ -d /sys/module/intel_rapl_common ] || insmod /lib/modules/intel_rapl_common.ko
	[ -d /sys/module/intel_rapl_tpmi ] || insmod /lib/modules/intel_rapl_tpmi.ko
}

# zones NAME-PATTERN: the sum of their microjoules.
zones()
{
	grep -lx "$1" /sys/class/powercap/intel-rapl:*/name | sed 's/name$/energy_uj/' | xargs cat |
		awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# charge yes|no: whether the device counts.
charge()
{
	local paused=1

	[ "$1" = no ] || paused=0
	oobmsm control 0 paused $paused
	oobmsm control 1 paused $paused
	usleep 10000
}

stop_recording()
{
	[ ! -e "/proc/${RECORDER:-none}" ] || { kill "$RECORDER" && wait "$RECORDER"; }
}

clear_history()
{
	local status=$?

	stop_recording || true
	[ -z "${DAEMON:-}" ] || clear_away
	! grep -q " ${HISTORY%/*} " /proc/mounts || umount "${HISTORY%/*}"
	rm -rf "${HISTORY%/*}" /run/aet-record
	exit $status
}

# Start the recorder as $RECORDER, and see its first sample through.
record()
{
	mkdir -p /var/lib
	aet record 2>>/tmp/recorder.log &
	RECORDER=$!
	trap clear_history EXIT
	eventually aet record --now
}

# reported FIELD [OPTION]...: its sum over all the rows of all time, in microjoules.
reported()
{
	local field="$1"

	shift
	aet report --since @0 --csv "$@" 2>/dev/null | awk -F , -v field="${field}_J" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == field) at = i; next }
		{ sum += $at * 1e6 } END { if (at) printf "%.0f\n", sum }'
}

# run_in CGROUP CPU MILLISECONDS
run_in()
{
	mkdir -p "$C$1"
	enter write "$C$1" taskset -c "$2" work "$3"
}

expect_gap()
{
	expect_match "$(aet report --since @0 --json)" "\"cause\": \"$1\""
}

# expect_device_count [LOST-JOULES]: the history's core energy is all that the device has counted.
expect_device_count()
{
	charge no
	expect_near "$(reported core)" "($(oobmsm joules all all) - ${1:-0}) * 1e6" microjoules 0.005
	charge yes
}
