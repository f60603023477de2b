# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# needs: acpica-tools
# guest: --with aet --with power-meter --icount --machine metered --timeout 900
# kernels:
# more-kernels: 6.12
#
# Seeded faults, two at a time, of each daemon and each source. Every joule that the device
# counts must be under the right name, or inside a gap that the report names.
# The seed is run-guest's --order, which tests/run takes from SEED.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

# Two of one line never come together, and those of an earlier line are caused first.
FAULTS='recorder_killed recorder_stalled recorder_stopped
follower_killed follower_stalled follower_stopped
exporter_killed exporter_stalled
disk_full
clock_ahead clock_behind
counters_away counters_stalled unmounted module_away
rapl_away rapl_stalled
meter_away meter_unknown'
# These may cost no core energy, and no name.
HARMLESS='^((recorder|exporter|disk|clock|rapl|meter)_[a-z]+|,)*$'
ZONE=/sys/class/powercap/intel-rapl:0/energy_uj
JOB_MICROJOULES=200000

export_metrics()
{
	aet export --listen 127.0.0.1:9788 &
	EXPORTER=$!
	eventually scrape
}

scrape()
{
	wget -q -O /dev/null http://127.0.0.1:9788/metrics
}

meter_file()
{
	find /sys/class/hwmon/hwmon*/ /sys/class/hwmon/hwmon*/device/ -maxdepth 1 -name power1_average
}

# freeze FILE VALUE
freeze()
{
	put "$2" "/tmp/frozen-${1##*/}"
	mount --bind "/tmp/frozen-${1##*/}" "$1"
}

# end SIGNAL PID
end()
{
	kill "-$1" "$2"
	wait "$2" 2>/dev/null || true
}

cause()
{
	case $1 in
	recorder_killed) end KILL "$RECORDER" ;;
	recorder_stalled) kill -STOP "$RECORDER" ;;
	recorder_stopped) end TERM "$RECORDER" ;;
	follower_killed) end KILL "$DAEMON" ;;
	follower_stalled) kill -STOP "$DAEMON" ;;
	follower_stopped) end TERM "$DAEMON" ;;
	exporter_killed) end KILL "$EXPORTER" ;;
	exporter_stalled) kill -STOP "$EXPORTER" ;;
	disk_full) cat /dev/zero >"${HISTORY%/*}/filler" 2>/dev/null || true ;;
	clock_ahead) step_clock 400000 ;;
	clock_behind) step_clock -60 ;;
	counters_away) oobmsm control 0 all-ones 1 ;;
	counters_stalled) oobmsm control 0 stopped 1 ;;
	unmounted) umount -l $R ;;
	module_away) eventually umount $R && eventually rmmod intel_aet ;;
	rapl_away) rmmod intel_rapl_tpmi ;;
	rapl_stalled) freeze $ZONE "$(cat $ZONE)" ;;
	meter_away) rmmod acpi_power_meter ;;
	meter_unknown) freeze "$(meter_file)" 4294967295000 ;;
	esac
}

mend()
{
	case $1 in
	recorder_killed | recorder_stopped) record ;;
	recorder_stalled) kill -CONT "$RECORDER" ;;
	follower_killed | follower_stopped) follow ;;
	follower_stalled) kill -CONT "$DAEMON" ;;
	exporter_killed) export_metrics ;;
	exporter_stalled) kill -CONT "$EXPORTER" ;;
	disk_full) rm "${HISTORY%/*}/filler" ;;
	clock_ahead) step_clock -400000 ;;
	clock_behind) step_clock 60 ;;
	counters_away) oobmsm control 0 all-ones 0 ;;
	counters_stalled) oobmsm control 0 stopped 0 ;;
	unmounted) mount_aetfs ;;
	module_away) load && mount_aetfs ;;
	rapl_away) load_rapl ;;
	rapl_stalled) umount $ZONE ;;
	meter_away) load_meter ;;
	meter_unknown) umount "$(meter_file)" ;;
	esac
	trap 'kill -9 $EXPORTER; clear_history' EXIT
}

# A line for each round, as SECONDS:FAULT,FAULT. Each fault is in one, and the last has none.
plan()
{
	echo "$FAULTS" | awk -v seed="${TEST_ORDER:-1}" '
		{ for (i = 1; i <= NF; i++) { fault[++n] = $i; line[n] = NR } }
		function take(unlike,  i, j) {
			i = int(rand() * n)
			for (j = 0; j < n; j++) {
				i = i % n + 1
				if (!taken[i] && line[i] != unlike)
					return taken[i] = i
			}
		}
		END {
			srand(seed + 0)
			split("3 3 40 40 150", seconds)
			while (a = take(0)) {
				b = take(line[a])
				both = !b ? fault[a] : a < b ? fault[a] "," fault[b] : fault[b] "," fault[a]
				print seconds[1 + int(rand() * 5)] ":" both
			}
			print "40:"
		}'
}

# What the machine has counted and what is recorded, as shell variables; and the gaps.
take_stock()
{
	charge no
	kill -HUP "$DAEMON"
	sleep 1
	aet report --since @0 --json >/tmp/report
	awk -F '[":,]+' '/"cause"/ { cause = $4 } cause && /"since"/ { since = $3 + 0 }
		cause && /"until"/ { print cause, since, $3 + 0; cause = "" }' /tmp/report |
		grep -v '^before' >/tmp/new.gaps || true
	{
		oobmsm joules all all | awk '{ printf "cores %.0f\n", $1 * 1e6 }'
		echo "packages $(zones 'package-.*')"
		echo "dram $(zones dram)"
		awk -F '[":, ]+' '$2 ~ /^(core|package_share|dram_share)$/ {
			printf "%s %.0f\n", $2, $3 * 1e6 }' /tmp/report
	} >/tmp/new.sums
	charge yes
}

# grown NAME: microjoules, in this round.
grown()
{
	awk -v name="$1" '$1 == name { sum += FILENAME ~ /new/ ? $2 : -$2 }
		END { printf "%.0f\n", sum }' /tmp/old.sums /tmp/new.sums
}

# billed WORKLOAD: its core energy in the last report.
billed()
{
	awk -F '"core": ' -v name="\"name\": \"$1\"" 'index($0, name) { sum += $2 }
		END { printf "%.0f\n", sum * 1e6 }' /tmp/report
}

# has_new_gap CAUSES: since the last round; and if the clock has stayed, at the time of the work.
has_new_gap()
{
	awk -v causes="^($1)\$" -v at="$WORKED" 'FILENAME ~ /old/ { old[$0]; next }
		!($0 in old) && $1 ~ causes && (!at || ($2 <= at && at <= $3)) { found = 1 }
		END { exit !found }' /tmp/old.gaps /tmp/new.gaps
}

# account_for WHAT RECORDED COUNTED SLACK CAUSES: never more, and less only in such a gap.
account_for()
{
	[ "$2" -le $(($3 + $4)) ] || fail "$1: $2 uJ are recorded, of only $3"
	[ "$2" -ge $(($3 - $4)) ] || has_new_gap "$5" || fail "$1: $2 uJ of $3, and no gap of $5"
}

# judge FAULTS ROUND
judge()
{
	local cores='unmounted|counters' names='unmounted|counters|unfollowed|forgotten'

	echo "$1: $(grown core) of $(grown cores) uJ; $(grep -vxFf /tmp/old.gaps /tmp/new.gaps | xargs)"
	! echo "$1" | grep -Eq "$HARMLESS" || cores=none names=none
	account_for 'the cores' "$(grown core)" "$(grown cores)" 1000 $cores
	account_for 'the job during the fault' "$(billed "/during-$2")" $JOB_MICROJOULES 15000 $names
	account_for 'the job after it' "$(billed "/after-$2")" $JOB_MICROJOULES 15000 none
	account_for 'one that only sleeps' "$(billed /sleeper)" "$SLEEPER" 1000 none
	account_for 'the packages' $(($(grown core) + $(grown package_share))) "$(grown packages)" \
		1000 'unmounted|rapl-unread'
	account_for DRAM "$(grown dram_share)" "$(grown dram)" 1000 'unmounted|dram-unread'
	case $1 in
	'') cmp /tmp/old.gaps /tmp/new.gaps || fail 'there is a gap without a fault' ;;
	esac
}

test_every_joule_is_under_its_name_or_in_a_gap()
{
	local round faults fault number=0

	ip link set lo up
	mkdir -p "${HISTORY%/*}"
	mount -t tmpfs -o size=2m none "${HISTORY%/*}"
	load_rapl
	load_meter
	oobmsm pause
	start
	follow
	dwell /sleeper
	record
	mend exporter_killed
	take_stock
	SLEEPER=$(billed /sleeper)
	for round in $(plan); do
		faults=${round#*:} number=$((number + 1))
		mv /tmp/new.sums /tmp/old.sums
		mv /tmp/new.gaps /tmp/old.gaps
		for fault in $(echo "$faults" | tr , ' '); do
			cause "$fault"
		done
		sleep 2
		WORKED=$(date +%s)
		run_in /during-$number 0 50
		sleep "${round%:*}"
		for fault in $(echo "$faults" | tr , '\n' | tac); do
			mend "$fault"
		done
		case $faults in *clock*) WORKED='' ;; esac
		eventually is_following
		run_in /after-$number 0 50
		scrape
		take_stock
		judge "$faults" $number
	done
	aet history check
	rmmod acpi_power_meter
}

run_tests "$@"
