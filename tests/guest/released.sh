# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # status() and jq expand these
# guest: --machine small --with aet --with installed --with released --timeout 400
# needs: jq python3 rsync
# kernels: 6.12
# more-kernels:
#
# What is released keeps working, and what users saved with it still opens.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh
# shellcheck source=tests/released/compare.sh
. /root/released/compare.sh

SAVED=/root/released
PMU=/sys/bus/event_source/devices/intel_aet
CGROUPS=/sys/fs/cgroup

export LD_LIBRARY_PATH=/usr/local/lib

# files PATH...: everything there, with its mode and owners.
files()
{
	find "$@" -exec stat -c '%n %A %u:%g' {} + | sort
}

# A machine on which only these groups have used anything.
start_with_groups()
{
	oobmsm pause
	start "${1:-}"
	mkdir $R/gold $R/mon_groups/a
	use / 1
	use /gold 2
	use /mon_groups/a 3 1
}

describe_sysfs()
{
	oobmsm pause
	load
	oobmsm add 0 energy 0 47 0 $((3 * JOULE / 2))
	cd $SYS || return
	files events regions rescan rmids/0 rmids/47
	grep . events/*/unit events/*/fraction_bits rmids/47/mon_data/*/* regions/*/device \
		regions/*/guid regions/*/kind regions/*/package regions/*/num_rmids \
		regions/*/state regions/*/data_loss_*
	status 'echo 1 >rescan'
}

describe_aetfs()
{
	start_with_groups
	cd $R || return
	files info/PERF_PKG_MON mon_data/*PERF* gold/mon_data/*PERF* mon_groups/a/mon_data/*PERF*
	grep . info/PERF_PKG_MON/mon_features info/PERF_PKG_MON/num_rmids mon_data/*PERF*/* \
		gold/mon_data/*PERF*/core_energy mon_groups/a/mon_data/*PERF*/core_energy
	# A reader finds a column by its name.
	awk -F '\t' -v OFS=' ' '
		rows {
			for (name in column) {
				value = $column[name]
				if (name ~ /^(created|rmid)$/)
					gsub(/[0-9]+/, "N", value)
				print "snapshot:", $column["path"], $column["package"], name, value
			}
			next
		}
		$1 == "columns" { for (i = 2; i <= NF; i++) column[$i] = i - 1; rows = 1; next }
		$1 ~ /time$|^epoch$/ { $2 = "VALUE" }
		{ $1 = $1; print "snapshot:", $0 }' $SNAPSHOT | grep -Ev '^snapshot: /.+ [01] id ' | sort
}

describe_mount_options()
{
	local options

	oobmsm pause
	load
	mount_resctrl
	oobmsm add 0 energy 0 0 0 $((100 * JOULE))
	for options in rw raw mode=0444 gid=7 raw,mode=400,gid=65534 ro; do
		mount_aetfs $options
		echo "$options: $(reading $R) $(stat -c '%a %g' $SNAPSHOT $R/mon_data/*PKG_00/activity | xargs)"
		grep ' aetfs ' /proc/mounts | cut -d ' ' -f 4 | tr , '\n' | sed "s/^/$options: shows /"
		umount $R
	done
}

describe_parameters()
{
	local parameter

	shrink_perf_rmids
	for parameter in force=perf force=0x26557651,energy 'force=perf disable=energy' \
		'force=perf disable=0x26557651'; do
		# shellcheck disable=SC2086 # one parameter a word
		load $parameter
		cd /sys/module/intel_aet/parameters || return
		{ files force disable; grep . force disable; } | sed "s/^/$parameter: /"
		cut -d : -f 1 $SYS/regions/*/state | xargs echo "$parameter:"
		cd /root || return
		rmmod intel_aet
	done
}

describe_perf()
{
	oobmsm pause
	load
	cd $PMU || return
	files cpumask events format
	grep . cpumask events/* format/*
	echo "count: $(pmu 0 5 -1 0 0 "oobmsm add 0 energy 0 5 0 $JOULE")"
}

describe_commands()
{
	local line

	start
	mkdir $R/mon_groups/a /sys/fs/cgroup/idle
	sleep 1000 >/dev/null 2>&1 &
	PID=$!
	put $PID /sys/fs/cgroup/idle/cgroup.procs
	while read -r line; do
		status "aet $line"
	done <$SAVED/command-lines
	kill $PID
	wait $PID || rmdir /sys/fs/cgroup/idle
	umount $R
	for line in doctor list export 'stat true' 'top -n 1' 'run -g a true'; do
		echo "unmounted: $(status "aet $line")"
	done
}

describe_json()
{
	start
	mkdir $R/mon_groups/a
	aet list -j | members list
	aet stat -j -o - --per-socket -e core_energy work 60 | members command
	aet stat -j -o - work 60 | members figures
	aet stat -j -o - -e core_energy -r 2 --compare 'work 60' 'work 90' | members compare
	aet stat -j -o - -e core_energy --per-socket -I 100 --interval-count 1 --group a | members interval
	aet top -j -n 1 -d 0.1 | members top
	aet doctor -j --report | members doctor
}

# fields NAME COUNT ARGUMENT...: the first COUNT fields of each row, less what varies.
fields()
{
	local name="$1" count="$2"

	shift 2
	measure "$@"
	grep -v '^#' $REPORT | cut -d , -f "1-$count" | awk -F , -v OFS=, -v name="$name" '{
		for (i = 1; i <= NF; i++)
			sub(/^ *-?[0-9][0-9.e+-]*$/, "N", $i)
		print name ": " $0
	}'
}

describe_csv()
{
	local work

	start_with_groups
	work="oobmsm add 0 energy 0 $(rmid /gold) 0 $JOULE; oobmsm status 0 energy 0 0 3"
	measure --group /gold sh -c "$work"
	grep ',core_energy,' $REPORT | cut -d , -f 1-9
	oobmsm reset
	fields command 3 work 60
	fields runs 9 -e core_energy -r 2 work 60 | cut -d , -f 1-3,5-
	fields compare 9 -e core_energy -r 2 --compare 'work 60' 'work 90' | cut -d , -f 1-3,5-
	fields packages 6 -e core_energy -I 100 --interval-count 1 --per-socket --group /gold
	aet top -x , --header -n 1 -d 0.1 | sed -n '1s/^/top: /p'
}

describe_metrics()
{
	start_with_groups
	oobmsm status 0 energy 0 0 3
	aet export >/tmp/metrics
	grep '^# TYPE' /tmp/metrics
	grep -v '^#' /tmp/metrics | sed -E 's/="[^"]*"//g; s/ [^ ]*$//' | sort -u
	grep -E '^aet_(core_energy|package_|counts_|rmids_used|group_flag.*"/",|region_)' /tmp/metrics |
		sed -E 's/,id="[^"]*"//' | sort
}

describe_library()
{
	start_with_groups
	released-program library
}

describe_python()
{
	oobmsm pause
	start
	PYTHONPATH=$(dirname "$(find /usr/local/lib -type d -name aet)") python3 $SAVED/program.py
}

describe_binary_snapshot()
{
	start_with_groups
	mkdir $R/mon_groups/aet-stat-1-1@a
	use /mon_groups/aet-stat-1-1@a 4
	released-program snapshot $SNAPSHOT
}

# group_of PID
group_of()
{
	sed -n 's|^mon:|/mon_groups/|p' "/proc/$1/cpu_resctrl_groups"
}

is_followed()
{
	group_of "$1" | grep -q /aet-w-
}

# dwell CGROUP [USER]: a sleeping process there, as $!.
dwell()
{
	mkdir -p "$CGROUPS$1"
	enter write "$CGROUPS$1" su "${2:-root}" -c 'exec sleep 1000' >/dev/null 2>&1 &
	eventually grep -qx sleep /proc/$!/comm
}

end_workloads()
{
	local dir

	for dir in "$CGROUPS"/*/; do
		put 1 "$dir/cgroup.kill"
	done
	# shellcheck disable=SC2086 # one process a word
	kill $DAEMONS 2>/dev/null || true
	wait
	eventually sh -c "find $CGROUPS -mindepth 1 -depth -type d -print0 | xargs -0r rmdir"
	rm -rf /run/aet-follow /run/aet-record /var/lib/intel-aet /var/lib/docker /var/log/pods
}

# A service as $WEB, a container of a pod as $API, more workloads, and aet follow as $DAEMONS.
start_workloads()
{
	local id=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
	local pod=11111111-2222-3333-4444-555555555555 name
	local bundle=/run/containerd/io.containerd.runtime.v2.task/k8s.io/$id

	trap end_workloads EXIT
	start_with_groups
	mkdir -p /var/lib/docker/containers/$id $bundle /var/log/pods/shop_cart_$pod
	put '{"Name": "/cache"}' /var/lib/docker/containers/$id/config.v2.json
	put '{"annotations": {"io.kubernetes.cri.container-name": "api"}}' $bundle/config.json
	dwell /system.slice/docker-$id.scope
	dwell /system.slice/batch.scope
	dwell /system.slice/slurmstepd.scope/job_4711 nobody
	dwell /user.slice/user-65534.slice/session-1.scope nobody
	dwell /lxc.payload.box
	dwell /plain
	dwell /kubepods/pod$pod/$id
	API=$!
	dwell /system.slice/web.service/below
	WEB=$!
	aet follow --reserve 4 --wait >/dev/null &
	DAEMONS=$!
	eventually is_followed $DAEMONS
	for name in cache shop/cart/api nobody; do
		eventually sh -c "aet list workloads | grep -q $name"
	done
	use "$(group_of $WEB)" 5
}

describe_follow()
{
	local line

	start_workloads
	aet list -j workloads | members list
	aet list -j workloads | jq -r '.workloads[] | . as $row |
		("joules", "user", "namespace", "pod", "container", "cgroup") | select($row[.] // "" != "") |
		"\($row.kind) \($row.name): \(.) \($row[.])"' | sort
	released-program workload $WEB
	released-program workload $API
	aet top -j -n 1 -d 0.1 --filter 'service:w*' | jq -r '.groups[] | "top: \(.kind) \(.name)"'
	aet stat -j -o - --workload web.service sh -c ". /lib.sh; use $(group_of $WEB) 2" |
		jq -r '"stat: \(.mode) \(.results[0].figures.core_energy.value)"'
	aet export | grep '^aet_workload_' | sed -E 's/="[^"]*"//g; s/ [^ ]*$//; s/^/no history: /' | sort -u
	for line in 'aet stat -p $API true' 'aet run -g mine -p $API' 'kill -HUP $DAEMONS' 'aet follow'; do
		status "$line"
	done
	echo "a task that was put in a group stays in $(group_of $API)"

	kill -KILL $DAEMONS
	wait $DAEMONS || status 'is_followed $WEB'
	status 'aet follow --undo'
	echo "after --undo: $(cd $R && echo mon_groups/*)"
	aet follow >/dev/null &
	DAEMONS=$!
	eventually is_followed $WEB
	kill $DAEMONS
	wait $DAEMONS
	echo "after SIGTERM: $(cd $R && echo mon_groups/*)"
}

describe_record()
{
	local history=/var/lib/intel-aet/history.db recorder

	start_workloads
	aet record --wait >/dev/null &
	recorder=$! DAEMONS="$! $DAEMONS"
	eventually aet record --now
	use "$(group_of $API)" 6
	status 'aet record --now'
	aet report --since @0 --json | jq -r '.rows[] | select(.core > 0) | "\(.kind) \(.name): \(.core)"'
	aet export >/tmp/metrics
	grep -E '^# TYPE aet_(workload|history)' /tmp/metrics
	# A label at a time, since a series may gain others.
	grep -E '^aet_workload_.*"(web.service|shop/cart/api|4711)"' /tmp/metrics | awk -F '[{},]' '{
		for (i = 2; i < NF; i++)
			print $1 " has " $i
	}' | sort -u
	kill $recorder
	wait $recorder
	python3 - <<-END
		import sqlite3
		file = sqlite3.connect("$history")
		print("user_version", *file.execute("PRAGMA user_version").fetchone())
		for name, in file.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
		    print("table", name)
	END
	aet record --history /tmp/other.db >/dev/null &
	DAEMONS="$! $DAEMONS"
	eventually aet report --history /tmp/other.db >/dev/null
	status 'aet report --history /tmp/other.db'
}

describe_saved_layout()
{
	local word

	oobmsm pause
	for word in 0x4 0x14 0x1124; do
		oobmsm table 0 $word 0x1234abcd
	done
	mkdir -p /lib/firmware/intel/aet
	cp $SAVED/0x1234abcd.layout /lib/firmware/intel/aet
	start
	rm /lib/firmware/intel/aet/0x1234abcd.layout
	oobmsm add 0 energy 0 0 0 $((3 * JOULE))
	oobmsm add 0 energy 0 0 1 1280
	cd $R || return
	grep . $SYS/events/charge/* mon_data/*PKG_00/core_energy mon_data/*PKG_00/charge
}

describe_saved_configuration()
{
	local service=/usr/local/libexec/intel-aet/mount-aetfs

	cp /etc/group /tmp/group
	trap 'ln -sf busybox /bin/sh; mv /tmp/group /etc' EXIT
	# Busybox's shell prefers its own programs to those in PATH.
	ln -sf /usr/bin/dash /bin/sh
	printf '%s\n' intel-aet:x:101: billing:x:102: >>/etc/group
	load
	for file in intel-aet.conf edited.conf; do
		cp $SAVED/$file /etc/intel-aet.conf
		$service start
		awk '$3 == "aetfs" { print $2 }' /proc/mounts | while read -r path; do
			echo "$file: $(stat -c '%n %a %g' "$path/info/PERF_PKG_MON/snapshot")"
		done
		$service stop
		echo "$file: $(grep -c ' aetfs ' /proc/mounts) mounts after stop"
	done
	$service unload
	echo "$(grep -c intel_aet /proc/modules) modules after unload"
}

test_sysfs()
{
	expect_facts $SAVED sysfs
}

test_aetfs()
{
	expect_facts $SAVED aetfs
}

test_mount_options()
{
	expect_facts $SAVED mount_options
}

test_parameters()
{
	expect_facts $SAVED parameters
}

test_perf()
{
	expect_facts $SAVED perf
}

test_commands()
{
	expect_facts $SAVED commands
}

test_json()
{
	expect_facts $SAVED json
}

test_csv()
{
	expect_facts $SAVED csv
}

test_metrics()
{
	expect_facts $SAVED metrics
}

test_library()
{
	expect_facts $SAVED library
}

test_python()
{
	expect_facts $SAVED python
}

test_binary_snapshot()
{
	expect_facts $SAVED binary_snapshot
}

test_follow()
{
	expect_facts $SAVED follow
}

test_record()
{
	expect_facts $SAVED record
}

test_saved_layout()
{
	expect_facts $SAVED saved_layout
}

test_saved_configuration()
{
	expect_facts $SAVED saved_configuration
}

run_tests "$@"
