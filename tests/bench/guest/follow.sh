# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/follow.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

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

# own_energy UNIT: in microjoules, by its row in the report.
own_energy()
{
	reported core -f "$1"
}

# as_service UNIT PID
as_service()
{
	mkdir "$C/$1"
	put "$2" "$C/$1/cgroup.procs"
	eventually is_in "$2" "service:$1"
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
target "A new workload among 300, over one among 20 ($few us)" "$EACH / $few" 1.5 times

record
as_service aet-follow.service "$DAEMON"
as_service aet-record.service "$RECORDER"
aet record --now
follow_before=$(own_energy aet-follow.service) record_before=$(own_energy aet-record.service)
sleep 600
aet record --now
# The device charges 4 W for a busy core.
follow="($(own_energy aet-follow.service) - $follow_before) / 4e6 / 600 * 100"
record="($(own_energy aet-record.service) - $record_before) / 4e6 / 600 * 100"
target 'The daemons with 300 workloads, by aet report' "$follow + $record" 0.1 '% of a core'
awk "BEGIN { printf \"    aet follow %.3f, aet record %.3f\n\", $follow, $record
	exit !($follow > 0 && $record > 0) }"
target 'Peak memory of aet follow' "$(awk '/^VmHWM/ { print $2 }' "/proc/$DAEMON/status")" 14648 KiB
met_all_targets
