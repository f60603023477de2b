# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/scrape.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

# export_from MOUNT: sets $INSTRUCTIONS, $PEAK and $READS.
export_from()
{
	count_reads env AET_MOUNT="$1" timed aet export 2>/tmp/cost >/tmp/page
	read -r INSTRUCTIONS PEAK </tmp/cost
	expect "$(grep -c '^aet_.*_total{group="/mon_groups/' /tmp/page)" $((575 * 2 * 9)) samples
}

compare()
{
	aet export >/dev/null
	export_from $LOWER
	echo "aet export on Linux's own files: $INSTRUCTIONS instructions, $READS region reads, $PEAK KiB"
	export_from $R
	target "aet export on aetfs, with $READS region reads" "$INSTRUCTIONS / 1e6" 13.2 'M instructions'
	target 'Its peak memory' "$PEAK" 9765 KiB
}

# memory_after SCRAPES
memory_after()
{
	for _ in $(seq "$1"); do
		wget -q -O /dev/null http://127.0.0.1:9788/metrics || return
	done
	awk '$1 == "VmHWM:" { print $2 }' /proc/$!/status
}

listen()
{
	local early late

	ip link set lo up
	aet export --listen --cache 0 2>/dev/null &
	eventually memory_after 1 >/dev/null
	early=$(memory_after 9)
	late=$(memory_after 990)
	target 'aet export --listen: peak memory after 1,000 scrapes' "$late" 9765 KiB
	target 'The same, within 256 KiB of that after the tenth' "$late" $((early + 256)) KiB
}

# Each reads the 2,304 energy counters, and up to three status words of each of the 8 regions.
watch()
{
	local one

	count_reads aet top --batch -n 1 -d 0.2 >/dev/null
	one=$READS
	count_reads aet top --batch -n 11 -d 0.2 >/dev/null
	target 'A frame of aet top' "($READS - $one) / 10" 2328 'region reads'
	record
	sleep 1
	count_reads aet record --now
	target 'A sample of the history' "$READS" 2328 'region reads'
}

start
populate
for part; do
	"$part"
done
met_all_targets
