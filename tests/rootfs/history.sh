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

load_meter()
{
	local module

	for module in ipmi_msghandler acpi_ipmi acpi_power_meter; do
		[ ! -e /lib/modules/$module.ko ] || [ -d /sys/module/$module ] ||
			insmod /lib/modules/$module.ko
	done
	eventually sh -c 'ls -d /sys/class/hwmon/hwmon*'
}

# zones NAME-PATTERN: the sum of their microjoules.
zones()
{
	grep -lx "$1" /sys/class/powercap/intel-rapl:*/name | sed 's/name$/energy_uj/' | xargs cat |
		awk '{ sum += $1 } END { printf "%.0f\n", sum }'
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

# step_clock SECONDS
step_clock()
{
	date -s "@$(($(date +%s) + $1))" >/dev/null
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

# zone DIRECTORY NAME JOULES
zone()
{
	mkdir -p "/sys/class/powercap/$1"
	put "$2" "/sys/class/powercap/$1/name"
	put "${3}000000" "/sys/class/powercap/$1/energy_uj"
	put 262143328850 "/sys/class/powercap/$1/max_energy_range_uj"
}

# ratio FIELD ONE OTHER: of two workloads' figures.
ratio()
{
	awk "BEGIN { print $(reported "$1" -f "$2") / $(reported "$1" -f "$3") }"
}

expect_gap()
{
	expect_match "$(aet report --since @0 --json)" "\"cause\": \"$1\""
}

# gap_seconds CAUSE: how long its gaps are together.
gap_seconds()
{
	aet report --since @0 --json | awk -F '[:,]' -v cause="\"$1\"" '
		/"cause"/ { ours = index($2, cause) }
		ours && /"since"/ { sum -= $2 } ours && /"until"/ { sum += $2; ours = 0 }
		END { print sum + 0 }'
}

# expect_device_count [LOST-JOULES]: the history's core energy is all that the device has counted.
expect_device_count()
{
	charge no
	expect_near "$(reported core)" "($(oobmsm joules all all) - ${1:-0}) * 1e6" microjoules 0.005
	charge yes
}
