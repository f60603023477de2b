# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
#
# For the guests' parts of the benchmarks, in place of history.sh.
# shellcheck source=tests/rootfs/history.sh
. /history.sh
set -e

# target LABEL EXPRESSION LIMIT UNIT: print a figure beside the most that it may be.
# Zero means that nothing was measured, unless that is the limit.
target()
{
	awk -v label="$1" -v limit="$3" -v unit="$4" "BEGIN { figure = $2 }"'
		BEGIN {
			met = figure != "" && (limit > 0 ? figure > 0 && figure <= limit : figure == 0)
			printf "%-52s %10s %-14s %s: %s\n", label,
				sprintf(figure < 1000 ? "%.4g" : "%d", figure), unit,
				met ? "met" : "MISSED", limit
			exit !met
		}' || touch /tmp/missed
}

met_all_targets()
{
	[ ! -e /tmp/missed ]
}

# gather: start the workloads that /tmp/list has, as "CGROUP CPU THREADS TENANT [UID]".
gather()
{
	cut -d ' ' -f 1 /tmp/list | xargs mkdir -p
	awk '{ print $1, $2, $3, $5 + 0 }' /tmp/list >/tmp/workers
	mkfifo /tmp/turns
	crowd dwell /tmp/workers /tmp/turns &
	exec 3>/tmp/turns
	sleep 15
}

# take_turns COUNT SECONDS LOAD: see crowd's usage for that.
take_turns()
{
	for _ in $(seq "$1"); do
		echo "$3" >&3
		sleep "$2"
	done
	echo '0 0 0 0' >&3
	usleep 200000
}

# serve NAME COMMAND...: as a service, whose cgroup counts the CPU time of all its threads.
serve()
{
	local cgroup="$C/system.slice/$1.service"

	shift
	mkdir -p "$cgroup"
	enter write "$cgroup" "$@" >>/tmp/said 2>&1 &
}

# The three daemons, as services.
serve_ours()
{
	mkdir -p /var/lib
	ip link set lo up
	serve aet-follow aet follow
	DAEMON=$!
	eventually is_following
	serve aet-record aet record
	serve aet-export aet export --listen
	eventually aet record --now
}

scrape()
{
	wget -q -O /tmp/page http://127.0.0.1:9788/metrics
}

# microseconds NAME: of that service's CPU time.
microseconds()
{
	sed -n 's/^usage_usec //p' "$C/system.slice/$1.service/cpu.stat"
}

# peak NAME...: the sum of their processes' peaks of resident memory, in KiB.
peak()
{
	printf "$C/system.slice/%s.service/cgroup.procs\n" "$@" | xargs sed 's|.*|/proc/&/status|' |
		xargs cat | awk '/^VmHWM/ { sum += $2 } END { print sum }'
}

# watch_for TURNS COMMAND NAME...: it runs every 30 s. $PERCENTS has each service's, of a core.
watch_for()
{
	local turns="$1" command="$2" name

	shift 2
	for name; do microseconds "$name"; done >/tmp/first
	for _ in $(seq "$turns"); do
		$command
		sleep 30
	done
	PERCENTS=$(for name; do microseconds "$name"; done | paste /tmp/first - |
		awk -v turns="$turns" '{ printf "%.4f ", ($2 - $1) / turns / 30e4 }')
}

# Of both packages, since boot.
region_reads()
{
	echo $(($(oobmsm control 0 reads) + $(oobmsm control 1 reads)))
}

# count_reads COMMAND...: as $READS.
count_reads()
{
	local before

	before=$(region_reads)
	"$@"
	READS=$(($(region_reads) - before))
}

# Use every RMID, with a month's counts.
populate()
{
	seq 575 | sed "s|.*|$R/mon_groups/tenant-&.service|" | xargs mkdir
	cost fill
}
