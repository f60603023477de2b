# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/peer. Its argument is the number of services.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

CPU_WATTS='6 5 3 2'
OURS='aet-follow aet-record aet-export'

scrape_both()
{
	scrape
	wget -q -O /tmp/their-page http://127.0.0.1:8080/metrics
}

# Each waits at a gate, and is then busy on its own CPU.
start_loads()
{
	local cpu=0 watts

	mkfifo /tmp/gate
	for watts in $CPU_WATTS; do
		oobmsm cpu $cpu "${watts}000" 0
		serve "load$cpu" taskset -c $cpu sh -c "work 50; exec work -g /tmp/gate 10000$cpu"
		cpu=$((cpu + 1))
	done
}

# figures PAGE METRIC PATTERN: one for each load, by the digit that follows PATTERN.
figures()
{
	sed -n "s/^$2{.*$3\\([0-3]\\).*} /\\1 /p" "$1" | sort | cut -d ' ' -f 2
}

# What the loads have truly used. They share their CPUs with the rest, so are not equally busy.
true_microjoules()
{
	local cpu=0 watts

	for watts in $CPU_WATTS; do
		echo $((watts * $(microseconds "load$cpu")))
		cpu=$((cpu + 1))
	done
}

our_joules()
{
	figures /tmp/page aet_workload_core_energy_joules_total 'workload="load'
}

# growth FILE: of the figures on standard input, since those.
growth()
{
	paste "$1" - | awk '{ print $2 - $1 }'
}

# shares WHOSE: print those of the four figures on standard input, and keep them in /tmp/WHOSE.
shares()
{
	awk '{ sum += figure[NR] = $1 } END { for (i = 1; i <= 4; i++) print 100 * figure[i] / sum }' \
		>"/tmp/$1"
	echo "  Shares of $CPU_WATTS W, by $1:$(awk '{ printf " %.2f%%", $1 }' "/tmp/$1")"
}

# In per cent of the true share, and never quite zero.
worst_error()
{
	paste /tmp/us /tmp/truth | awk '{ printf "%.9f\n", 100 * ($1 / $2 - 1) + 1e-9 }' | tr -d - |
		sort -n | tail -n 1
}

compare_shares()
{
	our_joules >/tmp/our-start
	true_microjoules >/tmp/true-start
	exec 4<>/tmp/gate
	sleep 5
	killall -STOP work
	scrape_both
	true_microjoules | growth /tmp/true-start | shares truth
	our_joules | growth /tmp/our-start | shares us
	target '  Our worst share is off by' "$(worst_error)" 0.6 %
	# Scaphandre has a process's power only once it has seen that use some CPU time.
	killall -CONT work
	sleep 5
	killall -STOP work
	scrape_both
	figures /tmp/their-page scaph_process_power_consumption_microwatts 10000 | shares Scaphandre
}

# shellcheck disable=SC2046,SC2086 # a word for each
compare_costs()
{
	take_turns 60 10 '1 1000 100000 0' &
	watch_for 20 scrape_both scaphandre $OURS
	set -- $PERCENTS
	echo "  CPU in % of a core: Scaphandre $1; follow $2, record $3, export $4"
	target "  Our CPU time, in parts of Scaphandre's" "($2 + $3 + $4) / $1" 0.1 ''
	set -- $(for name in scaphandre $OURS; do peak $name; done)
	echo "  Peak memory in KiB: Scaphandre $1; follow $2, record $3, export $4"
	target "  Our peak memory, in parts of Scaphandre's" "($2 + $3 + $4) / $1" 0.5 ''
	set -- "$(wc -c </tmp/their-page)" "$(wc -c </tmp/page)"
	echo "  A scrape in bytes: Scaphandre $1; ours $2"
	target "  Our scrape, in parts of Scaphandre's" "$2 / $1" 0.5 ''
}

echo "$1 services, of which another one works every ten seconds, and a scrape every 30 s"
load_rapl
start
serve_ours
serve scaphandre scaphandre prometheus --address 127.0.0.1
start_loads
seq "$1" | awk -v top="$C" '{ print top "/system.slice/" $1 ".service", $1 % 4, 1, "-" }' >/tmp/list
gather
take_turns 1 5 "$1 100 4000000 0"
# Our new series read zero for two minutes.
watch_for 6 scrape_both scaphandre
compare_shares
compare_costs
met_all_targets
