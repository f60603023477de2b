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

# shares WHOSE: of the four figures on standard input. /tmp/worst gets the largest error.
shares()
{
	awk -v whose="$1" -v all="$CPU_WATTS" '{ sum += figure[NR] = $1 }
		END {
			for (i = split(all, watts); i; i--)
				total += watts[i]
			printf "  Shares of %s W, by %s:", all, whose
			for (i = 1; i <= 4; i++) {
				printf " %.2f%%", 100 * figure[i] / sum
				error = figure[i] / sum / (watts[i] / total) - 1
				if (error > worst || -error > worst)
					worst = error < 0 ? -error : error
			}
			printf "\n"
			printf "%.9f\n", 100 * worst + 1e-9 >"/tmp/worst"
		}'
}

compare_shares()
{
	figures /tmp/page aet_workload_core_energy_joules_total 'workload="load' >/tmp/before
	exec 4<>/tmp/gate
	sleep 5
	killall -STOP work
	scrape_both
	figures /tmp/page aet_workload_core_energy_joules_total 'workload="load' | paste /tmp/before - |
		awk '{ print $2 - $1 }' | shares us
	target '  Our worst share is off by' "$(cat /tmp/worst)" 0.6 %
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
