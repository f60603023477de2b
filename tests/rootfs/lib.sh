# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
#
# For guest tests. A test file defines functions named test_*, and ends with
# run_tests. Each runs under "set -e" on a server with no module, mounts, groups
# or other programs, and prints "ok - NAME", "not ok - NAME" or "skip - NAME".
# They must pass alone, and in any order.

R=/sys/fs/resctrl
SYS=/sys/kernel/intel_aet
SNAPSHOT=$R/info/PERF_PKG_MON/snapshot
# resctrl itself, bound here before aetfs covers it.
LOWER=/mnt/lower
JOULE=262144
SKIPPED=77

fail()
{
	echo "$*" >&2
	exit 1
}

skip()
{
	echo "$*" >&2
	exit $SKIPPED
}

# expect ACTUAL EXPECTED [WHAT]
expect()
{
	[ "$1" = "$2" ] || fail "${3:-value}: got '$1', expected '$2'"
}

# expect_match ACTUAL REGEX [WHAT]
expect_match()
{
	printf '%s\n' "$1" | grep -Eq -- "$2" || fail "${3:-text}: '$1' does not match '$2'"
}

# expect_between ACTUAL LOW HIGH [WHAT]
expect_between()
{
	awk -v v="$1" -v low="$2" -v high="$3" \
		'BEGIN { exit !(v ~ /^-?[0-9.]+(e[-+][0-9]+)?$/ && v + 0 >= low && v + 0 <= high) }' ||
		fail "${4:-value}: got '$1', expected $2 to $3"
}

# expect_near ACTUAL EXPRESSION [WHAT] [PERCENT]: within 2%, by default. The last two
# come in either order.
expect_near()
{
	local actual="$1" expression="$2" what='' percent=2 word

	shift 2
	for word; do
		case $word in
		'' | *[!0-9.]*) what=$word ;;
		*) percent=$word ;;
		esac
	done
	# shellcheck disable=SC2046 # two numbers
	expect_between "$actual" $(awk "BEGIN { x = $expression; d = x * $percent / 100
		printf \"%.9f %.9f\", x - d, x + d }") "$what"
}

# expect_error REGEX COMMAND...: it must fail, and say so.
expect_error()
{
	local pattern="$1" output

	shift
	if output=$("$@" 2>&1); then
		fail "'$*' should have failed"
	fi
	expect_match "$output" "$pattern" "error of '$*'"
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

# eventually COMMAND...: retry for up to 20 seconds.
eventually()
{
	local tries=400

	until ("$@") 2>/dev/null; do
		tries=$((tries - 1))
		[ $tries -gt 0 ] || fail "'$*' never held"
		usleep 50000
	done
}

# put TEXT FILE: a redirection that can be passed as a command.
put()
{
	echo "$1" >"$2"
}

# load [PARAMETER]...
load()
{
	insmod /root/intel-aet.ko "$@"
}

mount_resctrl()
{
	mount -t resctrl resctrl $R
	mkdir -p $LOWER
	mount --bind $R $LOWER
}

# mount_aetfs [OPTIONS]
mount_aetfs()
{
	mount -t aetfs ${1:+-o "$1"} $R $R
}

# start [OPTIONS]: the module and both mounts.
start()
{
	load
	mount_resctrl
	mount_aetfs "${1:-}"
}

# reading GROUP-DIR [PACKAGE [EVENT]]
reading()
{
	cat "$1/mon_data/mon_PERF_PKG_0${2:-0}/${3:-core_energy}"
}

# field PATH COLUMN [PACKAGE]: from the snapshot's row for a live group.
field()
{
	WANT=$1 awk -F '\t' -v name="$2" -v package="${3:-0}" '
		rows && $c["path"] == ENVIRON["WANT"] && $c["package"] == package &&
			$c["removed"] == "-" { print $c[name] }
		$1 == "columns" { for (i = 2; i <= NF; i++) c[$i] = i - 1; rows = 1 }' $SNAPSHOT
}

# rmid PATH: for example, rmid /mon_groups/a
rmid()
{
	field "$1" rmid
}

# Kill every program but PID 1, the script and the calling shell. Kernel threads have no "exe".
end_strays()
{
	local self process strays=''

	read -r self _ </proc/self/stat
	for process in /proc/[0-9]*; do
		case ${process#/proc/} in
		1 | "$$" | "$self") ;;
		*) [ ! -e "$process/exe" ] || strays="$strays ${process#/proc/}" ;;
		esac
	done
	[ -n "$strays" ] || return 0
	# shellcheck disable=SC2086 # one PID a word
	kill -9 $strays 2>/dev/null
	for process in $strays; do
		eventually test ! -e "/proc/$process"
	done
	# One may have forked meanwhile.
	end_strays
}

# Undo "start", and whatever was done to the device.
stop_all()
{
	cd /root || exit
	grep -E ' (aetfs|resctrl) ' /proc/mounts | tac | while read -r _ path _; do
		umount "$path"
	done
	[ ! -d /sys/module/intel_aet ] || eventually rmmod intel_aet
	oobmsm reset
}

reset_server()
{
	end_strays
	stop_all
	dmesg -c >/dev/null
}

# The script's tests, in the order that run-guest's --order asks for.
all_tests()
{
	sed -n 's/^test_\([a-z0-9_]*\)()$/\1/p' "$0" | case ${TEST_ORDER:-forward} in
	forward) cat ;;
	reverse) tac ;;
	*) awk -v seed="$TEST_ORDER" 'BEGIN { srand(seed) } { printf "%.9f %s\n", rand(), $0 }' |
		sort | cut -d ' ' -f 2 ;;
	esac
}

# run_tests [NAME]...: by default, every test_ function of the script.
run_tests()
{
	local name result failed=0

	# shellcheck disable=SC2046 # one name a word
	[ $# -gt 0 ] || set -- $(all_tests)
	[ $# -gt 0 ] || fail "no test to run"
	for name; do
		(set -e; "test_$name") >/tmp/output 2>&1
		result=$?
		[ $result = 0 ] || dmesg | tail -n 8 >>/tmp/output
		(reset_server) >>/tmp/output 2>&1 || result=1
		case $result in
		0) echo "ok - $name" ;;
		"$SKIPPED") echo "skip - $name: $(head -n 1 /tmp/output)" ;;
		*)
			echo "not ok - $name"
			sed 's/^/# /' /tmp/output
			failed=1
			;;
		esac
	done
	return $failed
}

# use PATH JOULES [PACKAGE [AGGREGATOR]]: as if that group had run.
use()
{
	oobmsm add "${3:-0}" energy "${4:-0}" "$(rmid "$1")" 0 $(($2 * JOULE))
}

# The PCI address of a package's first function, from a loaded module.
device_of()
{
	cat "$(dirname "$(grep -lx "$1" $SYS/regions/*/package | head -n 1)")/device"
}

# Linux 6.1's resctrl cannot rename.
need_rename()
{
	mkdir $LOWER/mon_groups/from
	mv $LOWER/mon_groups/from $LOWER/mon_groups/to 2>/dev/null || skip "this resctrl has no rename"
	rmdir $LOWER/mon_groups/to
}
