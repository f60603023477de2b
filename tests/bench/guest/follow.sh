# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/follow.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh
set -e

# The daemon's CPU time, in nanoseconds.
spent()
{
	cut -d ' ' -f 1 "/proc/$DAEMON/schedstat"
}

# add FIRST LAST: those services; $EACH is then the daemon's microseconds for one.
add()
{
	local before number

	before=$(spent)
	for number in $(seq "$1" "$2"); do
		mkdir "$C/$number.service"
		enter write "$C/$number.service" sleep 100000 &
		usleep 30000
	done
	EACH=$((($(spent) - before) / ($2 - $1 + 1) / 1000))
}

start
follow
mkdir $C/short
enter write $C/short work 50
usleep 10000
awk -v joules="$(joules /short)" '/^usage/ {
	printf "A 50 ms job on an idle machine gets %.1f%% of its energy\n", joules / 4 / $2 * 1e8 }' \
	$C/short/cpu.stat

add 1 20
few=$EACH
add 21 280
add 281 300
echo "A new workload costs $few emulated us among 20, and $EACH among 300 (target: at most 1.5 times)"
expect_between "$EACH" 1 $((few * 3 / 2)) microseconds

before=$(spent)
sleep 300
rest=$(($(spent) - before))
peak=$(awk '/^VmHWM/ { print $2 }' "/proc/$DAEMON/status")
awk "BEGIN { printf \"300 workloads at rest: %.3f%% of a core (target: 0.1), $peak KiB (target: 15 MB)\n\",
	$rest / 3e9 }"
expect_between $rest 1 3e8 'nanoseconds in five minutes'
expect_between "$peak" 1 14648 KiB
