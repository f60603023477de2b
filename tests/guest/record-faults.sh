# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# needs: acpica-tools
# guest: --with aet --with power-meter --icount --machine metered --timeout 900
# kernels:
# more-kernels: 6.12
#
# Seeded faults, one or two at a time, of each daemon and each source. Every joule that the device
# counts must be under the right name, or inside a gap that the report names.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

SEED=${SEED:-1}
# Two of one line never come together.
FAULTS='recorder_killed recorder_stalled recorder_stopped
disk_full
clock_ahead clock_behind
follower_killed follower_stalled follower_stopped
counters_away unmounted
rapl_away
meter_away'
# These may cost no core energy, and no name.
HARMLESS='^(recorder_[a-z]+|disk_full|clock_[a-z]+|rapl_away|meter_away|,)*$'

cause()
{
	case $1 in
	recorder_killed) kill -9 "$RECORDER" && { wait "$RECORDER" || true; } ;;
	recorder_stalled) kill -STOP "$RECORDER" ;;
	recorder_stopped) stop_recording || true ;;
	follower_killed) kill -9 "$DAEMON" && { wait "$DAEMON" || true; } ;;
	follower_stalled) kill -STOP "$DAEMON" ;;
	follower_stopped) kill "$DAEMON" && wait "$DAEMON" ;;
	disk_full) cat /dev/zero >"${HISTORY%/*}/filler" 2>/dev/null || true ;;
	clock_ahead) step_clock 400000 ;;
	clock_behind) step_clock -60 ;;
	counters_away) oobmsm control 0 all-ones 1 ;;
	unmounted) umount $R ;;
	rapl_away) rmmod intel_rapl_tpmi ;;
	meter_away) rmmod acpi_power_meter ;;
	esac
}

mend()
{
	case $1 in
	recorder_killed | recorder_stopped) record ;;
	recorder_stalled) kill -CONT "$RECORDER" ;;
	follower_killed | follower_stopped) follow && trap clear_history EXIT ;;
	follower_stalled) kill -CONT "$DAEMON" ;;
	disk_full) rm "${HISTORY%/*}/filler" ;;
	clock_ahead) step_clock -400000 ;;
	clock_behind) step_clock 60 ;;
	counters_away) oobmsm control 0 all-ones 0 ;;
	unmounted) mount_aetfs ;;
	rapl_away) load_rapl ;;
	meter_away) load_meter ;;
	esac
}

# A line for each round: its seconds and its faults. Each fault is in one round at least.
plan()
{
	echo "$FAULTS" | awk -v seed="$SEED" '
		{ for (i = 1; i <= NF; i++) { fault[++n] = $i; line[n] = NR } }
		END {
			srand(seed)
			split("3 40 150 400", seconds)
			for (i = 1; i <= n; i++)
				order[i] = i
			for (i = n; i > 0; i--) {
				j = 1 + int(rand() * i); a = order[j]; order[j] = order[i]
				b = 1 + int(rand() * n)
				both = line[a] == line[b] ? fault[a] : \
				       a < b ? fault[a] "," fault[b] : fault[b] "," fault[a]
				print seconds[1 + int(rand() * 4)] ":" both
			}
			print "40:"
		}'
}

# take_stock NAME: the microjoules of the cores and the packages, counted and recorded; the gaps.
take_stock()
{
	charge no
	sleep 65
	aet report --since @0 --json >/tmp/report
	echo "$(oobmsm joules all all) $(zones 'package-.*') $(reported core) $(reported package_share)" |
		awk '{ printf "%.0f %.0f %.0f %.0f\n", $1 * 1e6, $2, $3, $3 + $4 }' >"/tmp/$1.sums"
	awk -F '[":,]+' '/"cause"/ { cause = $4 } cause && /"since"/ { since = $3 + 0 }
		cause && /"until"/ { print cause, since, $3 + 0; cause = "" }' /tmp/report |
		grep -v '^before' >"/tmp/$1.gaps" || true
	charge yes
}

# has_new_gap CAUSES: since the last round; and if the clock has stayed, at the time of the work.
has_new_gap()
{
	awk -v causes="^($1)\$" -v at="$WORKED" 'FILENAME ~ /old/ { old[$0]; next }
		!($0 in old) && $1 ~ causes && (!at || ($2 <= at && at <= $3)) { found = 1 }
		END { exit !found }' /tmp/old.gaps /tmp/new.gaps
}

# grown FIELD: of the sums, in this round.
grown()
{
	echo $(($(cut -d ' ' -f "$1" /tmp/new.sums) - $(cut -d ' ' -f "$1" /tmp/old.sums)))
}

is_near()
{
	[ $(($1 - $2)) -le "$3" ] && [ $(($2 - $1)) -le "$3" ]
}

# judge FAULTS JOB
judge()
{
	local counted recorded billed

	counted=$(grown 1) recorded=$(grown 3) billed=$(reported core -f "$2")
	echo "$1: $recorded of $counted uJ, $2 ${billed:-0}; $(grep -vxFf /tmp/old.gaps /tmp/new.gaps | xargs)"
	[ "$recorded" -le $((counted + 1000)) ] || fail 'energy was counted twice'
	is_near "$recorded" "$counted" 1000 || has_new_gap 'unmounted|counters' ||
		fail 'energy is missing, and there is no gap'
	is_near "${billed:-0}" 400000 20000 || has_new_gap 'unmounted|counters|unfollowed|forgotten' ||
		fail 'the job has the wrong energy, and there is no gap'
	if echo "$1" | grep -Eq "$HARMLESS"; then
		is_near "$recorded" "$counted" 1000 || fail 'energy was not recovered'
		is_near "${billed:-0}" 400000 20000 || fail "the job's energy was not recovered"
	fi
	case $1 in
	*rapl_away*) ;;
	*) is_near "$(grown 4)" "$(grown 2)" 1000 || has_new_gap 'unmounted|counters|rapl-unread' ||
		fail "the packages' energy is wrong, and there is no gap" ;;
	esac
	case $1 in
	'') cmp /tmp/old.gaps /tmp/new.gaps || fail 'there is a gap without a fault' ;;
	rapl_away) has_new_gap rapl-unread || fail 'RAPL was not missed' ;;
	esac
}

test_every_joule_is_under_its_name_or_in_a_gap()
{
	local round faults fault job=0

	mkdir -p "${HISTORY%/*}"
	mount -t tmpfs -o size=2m none "${HISTORY%/*}"
	load_rapl
	load_meter
	oobmsm pause
	start
	follow
	record
	take_stock new
	for round in $(plan); do
		faults=${round#*:} job=$((job + 1))
		mv /tmp/new.sums /tmp/old.sums
		mv /tmp/new.gaps /tmp/old.gaps
		for fault in $(echo "$faults" | tr , ' '); do
			cause "$fault"
		done
		sleep 2
		WORKED=$(date +%s)
		run_in /job-$job 0 100
		sleep "${round%:*}"
		for fault in $(echo "$faults" | tr , '\n' | tac); do
			mend "$fault"
		done
		case $faults in *clock*) WORKED='' ;; esac
		sleep 5
		take_stock new
		judge "$faults" /job-$job
	done
	aet history check
	rmmod acpi_power_meter
}

run_tests "$@"
