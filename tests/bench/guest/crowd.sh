# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/follow that has more workloads than RMIDs. Its argument names
# the scenario. Emulated time is dear, so workloads work in short bursts, on CPUs that draw
# ten times what the other tests' do.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

CPU_WATTS='60 50 30 20'

# note NAME: for each workload its true, billed and estimated joules, and the two totals.
note()
{
	charge no
	kill -HUP "$DAEMON"
	usleep 500000
	aet list workloads -x ' ' -o cgroup,joules,core_estimated >/tmp/rows
	awk -v top="$C" -v all="$CPU_WATTS" 'BEGIN { split(all, watts) }
		FILENAME == "/tmp/rows" { billed[top $1] += $2; estimated[top $1] += $3; rows[top $1]++; next }
		{
			file = $1 "/cpu.stat"
			getline line <file
			close(file)
			split(line, words)
			printf "%s %s %.6f %.6f %.6f %d\n", $1, $4, words[2] / 1e6 * watts[$2 + 1],
				billed[$1], estimated[$1], rows[$1]
		}' /tmp/rows /tmp/list >"/tmp/$1"
	echo "$(sum_of joules) $(oobmsm joules all all)" >"/tmp/$1.totals"
	charge yes
}

# measure_turns TURNS SECONDS LOAD: after one turn that is not counted, as the daemon watches
# its pools closely only once something has woken in them. Sets the variables below.
measure_turns()
{
	take_turns 1 1 "$3"
	note before
	take_turns "$@"
	note after
	# shellcheck disable=SC2046 # six numbers
	set -- $(awk 'FILENAME == "/tmp/before" { t[$1] = $3; b[$1] = $4; e[$1] = $5; next }
		{
			true[$2] += $3 - t[$1]; billed[$2] += $4 - b[$1]
			all += $4 - b[$1]; estimated += $5 - e[$1]
			rowless += !$6; free += $3 > t[$1] && $4 <= b[$1]
		}
		END {
			for (tenant in true) {
				if (true[tenant] <= 0)
					continue
				error = billed[tenant] / true[tenant] - 1
				if (error * error > worst * worst)
					worst = error
				working++
			}
			print 100 * estimated / all, 100 * (worst < 0 ? -worst : worst), rowless, free,
				working, all
		}' /tmp/before /tmp/after)
	ESTIMATED=$1 WORST=$2 ROWLESS=$3 UNBILLED=$4
	echo "    $5 tenants have worked, for $6 J"
	target '  Workloads without a row' "$ROWLESS" 0 ''
	target '  Workloads billed zero for work done' "$UNBILLED" 0 ''
	target "  The rows are off the device's count by" "$(cat /tmp/before.totals /tmp/after.totals |
		xargs | awk '{ off = ($3 - $1) / ($4 - $2) - 1; print 100 * (off < 0 ? -off : off) + 1e-9 }')" \
		0.001 %
}

pods()
{
	echo '250 pods of three containers in 40 namespaces, 100 services, 20 short units a second'
	awk -v top="$C" 'BEGIN {
		for (i = 0; i < 750; i++)
			printf "%s/kubepods/pod%032d/%064d %d 1 ns%d\n", top, i / 3, i, i % 4, int(i / 3) % 40
		for (i = 0; i < 100; i++)
			printf "%s/system.slice/%d.service %d 1 host\n", top, i, i % 4
	}' >/tmp/list
	seq 0 249 | awk '{ printf "/var/log/pods/ns%d_pod%d_%032d\n", $1 % 40, $1, $1 }' | xargs mkdir -p
	gather
	crowd pass "$C/system.slice" 20 &
	# The Nth of twelve has an Nth of the load of the first. With shorter bursts the truth is in
	# doubt, since cpu.stat and the device see a context switch at different moments.
	measure_turns 4 4 '12 5000 10000 10000'
	kill $!
	target '  Not measured' "$ESTIMATED" 2 %
	target '  The worst namespace is off by' "$WORST" 1 %
}

jobs_of_users()
{
	echo '576 jobs of 30 users, 48 at work at a time'
	awk -v top="$C" 'BEGIN {
		for (i = 0; i < 576; i++)
			printf "%s/system.slice/slurmstepd.scope/job_%d %d 1 u%d %d\n", top, i + 1, i % 4,
				i % 30, 2000 + i % 30
	}' >/tmp/list
	seq 0 29 | awk '{ printf "u%d:x:%d:%d::/:/bin/sh\n", $1, 2000 + $1, 2000 + $1 }' >>/etc/passwd
	gather
	measure_turns 12 1 '48 5000 200000 0'
	target '  The worst user is off by' "$WORST" 1 %
	echo "    $ESTIMATED% was not measured"
}

tenants()
{
	echo '1,000 tenants, 50 at work at a time'
	awk -v top="$C" 'BEGIN {
		for (i = 0; i < 1000; i++)
			printf "%s/lxc.payload.%d %d 1 t%d\n", top, i, i % 4, i
	}' >/tmp/list
	gather
	measure_turns 4 4 '50 200 40000 0'
	target '  Not measured' "$ESTIMATED" 5 %
}

tasks_beside()
{
	wc -l <"$R/mon_groups/$(place "$1" | cut -d : -f 2)/tasks"
}

cost()
{
	local waited=0 job=$C/system.slice/slurmstepd.scope/job_1

	echo '3,000 workloads with 20,000 threads, of which another one works every ten seconds'
	put 100000 /proc/sys/kernel/threads-max
	awk -v top="$C" 'BEGIN {
		for (i = 0; i < 3000; i++)
			printf "%s/system.slice/%d.service %d %d host\n", top, i, i % 4, i % 3 ? 7 : 6
	}' >/tmp/list
	gather
	sleep 60
	take_turns 30 10 '1 1000 100000 0' &
	watch_for 10 scrape aet-follow aet-record aet-export
	wait $!
	target '  The three daemons' "$(echo "$PERCENTS" | tr ' ' +)0" 0.3 '% of a core'
	echo "    follow, record and export: $PERCENTS"
	target '  Their peak memory, with the tally' \
		"$(peak aet-follow aet-record aet-export) + $(du -sk /run/aet-follow | cut -f 1)" 29296 KiB

	mkdir -p "$job"
	for _ in $(seq 200); do
		enter write "$job" sleep 1000 &
	done
	sleep 1
	target '  Ranks of 200 that are not placed after a second' "200 - $(tasks_beside $!)" 0 ''
	put $! "$R/tasks"
	until is_in $! job:1 2>/dev/null || [ $((waited += 1)) -gt 120 ]; do
		sleep 1
	done
	target '  A placing that was undone is mended after' "$waited" 60 s
}

load_rapl
start
cpu=0
for watts in $CPU_WATTS; do
	oobmsm cpu $cpu $((watts * 1000)) 0
	cpu=$((cpu + 1))
done
serve_ours
"$1"
met_all_targets
