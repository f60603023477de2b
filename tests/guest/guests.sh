# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --with scaphandre --with tenant --machine scarce --icount --timeout 600
# kernels:
# more-kernels: 6.12
#
# aet guests, and those who read its folders. A VM is some processes in a cgroup of Proxmox's.
# Its readers run beside it, on a read-only 9p share that diod serves.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

F=/run/aet-guests
COUNTS=/var/lib/aet-guests/counts.json
POWERCAP=/sys/class/powercap

# boot_vm NUMBER [NAME]: with one sleeping process, as $!.
boot_vm()
{
	mkdir -p /etc/pve/nodes/n1/qemu-server
	echo "name: ${2:-vm$1}" >"/etc/pve/nodes/n1/qemu-server/$1.conf"
	dwell "/qemu.slice/$1.scope"
}

# in_vm NUMBER COMMAND...
in_vm()
{
	local number="$1"

	shift
	enter write "$C/qemu.slice/$number.scope" "$@"
}

# run_vm NUMBER JOULES: add so many to its group, which is nobody else's.
run_vm()
{
	use "$(group_of_vm "$1")" "$2"
}

group_of_vm()
{
	local pid

	pid=$(head -n 1 "$C/qemu.slice/$1.scope/cgroup.procs")
	eventually is_a_vm "$pid"
	echo "/mon_groups/$(sed -n 's/^mon://p' "/proc/$pid/cpu_resctrl_groups")"
}

is_a_vm()
{
	workload_of "$1" | grep -q '^vm:'
}

# guests ARGUMENT...: start the daemon as $GUESTS.
guests()
{
	aet guests "$@" 2>>/tmp/said &
	GUESTS=$!
	trap clean_up EXIT
	sleep 0.5
}

clean_up()
{
	# shellcheck disable=SC2086 # one a word
	kill "$GUESTS" $SERVERS 2>/dev/null || true
	wait "$GUESTS" || true
	umount $POWERCAP /var/scaphandre 2>/dev/null || true
	clear_away
	rm -rf $F /var/lib/aet-guests /tmp/said
}

count()
{
	cat "$F/$1/intel-rapl:0/energy_uj"
}

# shows NUMBER JOULES
shows()
{
	[ "$(count "$1")" = $(($2 * 1000000)) ]
}

# share NUMBER DIRECTORY...
share()
{
	local folder="$F/$1" module

	shift
	for module in netfs 9pnet 9pnet_fd 9p; do
		[ -d /sys/module/$module ] || insmod /lib/modules/$module.ko
	done
	ip link set lo up
	diod -f -n -e "$folder" -l 127.0.0.1:564 2>/dev/null &
	SERVERS="$SERVERS $!"
	mkdir -p "$@"
	for place; do
		eventually mount -t 9p -o "ro,trans=tcp,version=9p2000.L,uname=root,access=0,aname=$folder" 127.0.0.1 "$place"
	done
}

mkdir -p /var/lib

# The time, and the joules that the device and node_exporter have for the VM.
reading_of_both()
{
	echo "$(cut -d ' ' -f 1 /proc/uptime) $(oobmsm joules all "$RMID")" \
		"$(wget -q -O - http://127.0.0.1:9100/metrics |
			awk '/^node_rapl_package_joules_total/ { printf "%.6f", $2 }')"
}

test_scaphandre_and_node_exporter_show_the_devices_watts()
{
	local first last

	start
	follow
	boot_vm 101
	boot_vm 102
	guests 101 102
	share 101 $POWERCAP /var/scaphandre
	prometheus-node-exporter --collector.disable-defaults --collector.rapl \
		--web.listen-address 127.0.0.1:9100 2>/dev/null &
	SERVERS="$SERVERS $!"
	RMID=$(rmid "$(group_of_vm 101)")
	# The neighbour draws ten times the power when it runs.
	oobmsm cpu 2 20000 0
	oobmsm cpu 3 200000 0
	in_vm 101 taskset -c 2 sh -c 'while :; do usleep 20000; done' &
	in_vm 102 taskset -c 3 sh -c 'while :; do usleep 50000; done' &
	sleep 5
	# Start just after an update, so that twenty seconds have four of them.
	first=$(count 101)
	while [ "$(count 101)" = "$first" ]; do sleep 0.2; done
	first=$(reading_of_both)
	scaphandre --vm stdout --step 20 --timeout 21 >/tmp/scaphandre 2>&1 &
	sleep 20
	last=$(reading_of_both)
	wait $!
	# shellcheck disable=SC2086 # three numbers each
	set -- $first $last "$(awk '$1 == "Host:" { watts = $2 } END { print watts }' /tmp/scaphandre)"
	awk "BEGIN { printf \"# watts: device %f, node_exporter %f, Scaphandre $7\n\",
		($5 - $2) / ($4 - $1), ($6 - $3) / ($4 - $1) }" >/dev/ttyS1
	expect_between "$(awk "BEGIN { print $5 - $2 }")" 1 1000 'joules of the device'
	expect_near "$(awk "BEGIN { print $6 - $3 }")" "$5 - $2" 'joules of node_exporter'
	expect_near "$7" "($5 - $2) / ($4 - $1)" 'watts of Scaphandre'
}

# These are the paths that their sources open.
test_codecarbon_and_pyjoules_find_their_files()
{
	local rapl=$POWERCAP/intel-rapl zone

	start
	charge no
	follow
	boot_vm 101
	guests --interval 1 101
	share 101 $POWERCAP
	run_vm 101 7
	eventually shows 101 7
	for zone in $rapl/subsystem/intel-rapl/intel-rapl:0:package-0 $rapl/intel-rapl:0:package-0 \
		$rapl/intel-rapl:0/intel-rapl:0:0:core $POWERCAP/intel-rapl:0:0:core; do
		expect "$(cd "${zone%:*}" && cat name energy_uj max_energy_range_uj | xargs)" \
			"${zone##*:} 7000000 9223372036854775807" "$zone"
	done
}

test_a_reader_sees_whole_counts_at_the_interval()
{
	local turn

	start
	charge no
	follow
	boot_vm 101
	guests 101
	share 101 $POWERCAP
	RMID=$(rmid "$(group_of_vm 101)")
	for turn in $(seq 100); do
		oobmsm add 0 energy 0 "$RMID" 0 $((turn * JOULE))
		cat $POWERCAP/intel-rapl:0/energy_uj
		usleep 150000
	done >/tmp/counts
	expect "$(grep -cE '^(0|[1-9][0-9]*000000)$' /tmp/counts)" 100 'whole counts'
	expect "$(sort -n /tmp/counts)" "$(cat /tmp/counts)" 'counts in order'
	expect_between "$(uniq /tmp/counts | wc -l)" 4 5 'different counts'
	# The file is replaced, and one that is open keeps what it had.
	exec 8<$F/101/intel-rapl:0/energy_uj
	turn=$(count 101)
	run_vm 101 1
	eventually shows 101 5051
	expect "$(cat <&8)" "$turn"
}

test_the_count_goes_on_through_every_restart()
{
	start
	charge no
	follow
	boot_vm 101
	guests --interval 1 101
	run_vm 101 3
	eventually shows 101 3

	kill -9 $GUESTS
	run_vm 101 4
	guests --interval 1 101
	shows 101 7

	kill "$DAEMON" && wait "$DAEMON"
	eventually grep -q 'start aet-follow' /tmp/said
	follow
	trap clean_up EXIT
	run_vm 101 10
	eventually shows 101 17

	put 1 $C/qemu.slice/101.scope/cgroup.kill
	eventually rmdir $C/qemu.slice/101.scope
	boot_vm 101
	run_vm 101 20
	eventually shows 101 37

	# As after a power cut: the module's counts and /run are gone.
	kill -9 $GUESTS
	clear_away
	(stop_all)
	rm -r $F
	guests --interval 1 101
	shows 101 37
	start
	charge no
	follow
	trap clean_up EXIT
	boot_vm 101
	run_vm 101 2
	eventually shows 101 39
}

test_what_cannot_be_stored_is_not_shown_and_damage_is_refused()
{
	local damage

	start
	charge no
	follow
	boot_vm 101
	guests --interval 1 101
	expect_refusal 'another' aet guests 101
	mkdir $COUNTS.new
	run_vm 101 5
	eventually grep -q "cannot write $COUNTS" /tmp/said
	shows 101 0
	rmdir $COUNTS.new
	eventually shows 101 5
	kill $GUESTS && wait $GUESTS
	cp $COUNTS /tmp/good
	for damage in d 3q 's/"format": *1/"format":2/' 's/5000000/-5/' 's/5000000/"5"/'; do
		sed "$damage" /tmp/good >$COUNTS
		expect_refusal 'damaged' aet guests 101
		shows 101 5
	done
	for damage in '' .. .new a/b; do
		expect_refusal 'cannot name' aet guests "$damage"
	done
	expect_refusal 'no VM is named' aet guests
}

test_a_vm_has_nothing_of_its_neighbours()
{
	local number

	start
	charge no
	follow
	boot_vm 101
	# Its customer has named it after the other's number.
	boot_vm 102 101
	run_vm 101 1
	run_vm 102 100
	# Busier tenants take all the groups, and the VM's pool is dealt out to it.
	charge yes
	for number in $(seq 20); do
		dwell "/lxc.payload.$number"
		enter write "$C/lxc.payload.$number" sh -c 'while work 2; do usleep 300000; done' &
	done
	eventually is_pooled_vm
	in_vm 101 work 100
	eventually has_estimate
	charge no
	guests --interval 1 101
	group_of_vm 101 >/dev/null
	sleep 6
	expect_near "$(count 101)" \
		"($(sum_of joules guest 101) - $(sum_of core_estimated guest 101)) * 1000000" 0.001
	expect_between "$(count 101)" 1000000 2000000
	# From now on it keeps a group, though it is the idlest.
	charge yes
	sleep 15
	! is_pooled_vm || fail 'it is back in a pool'
}

is_pooled_vm()
{
	workload_of "$(head -n 1 $C/qemu.slice/101.scope/cgroup.procs)" | grep -q '^pool:'
}

has_estimate()
{
	[ "$(sum_of core_estimated guest 101)" != 0.000000 ]
}

test_a_guest_that_can_write_reaches_nothing_else()
{
	local zone=$F/101/intel-rapl:0 joules=0 link

	start
	charge no
	follow
	boot_vm 101
	boot_vm 102
	guests --interval 1 101 102
	mkdir -p /tmp/host
	put kept /tmp/host/energy_uj
	for link in "-sf /tmp/host/energy_uj $zone/energy_uj" "-f /tmp/host/energy_uj $zone/energy_uj"; do
		# shellcheck disable=SC2086 # three words
		ln $link
		run_vm 101 1
		joules=$((joules + 1))
		eventually shows 101 $joules
	done
	rm -r $zone
	ln -s /tmp/host $zone
	run_vm 101 1
	run_vm 102 9
	eventually shows 102 9
	eventually grep -q "cannot write in $F/101" /tmp/said
	rm $zone
	eventually shows 101 3
	expect "$(cat $zone/name)" package-0

	# A new daemon lays the whole folder out again.
	kill $GUESTS && wait $GUESTS
	rm -r $zone/intel-rapl:0:0 $F/101/intel-rapl
	ln -s /tmp/host $zone/intel-rapl:0:0
	ln -s /tmp/host $F/101/intel-rapl
	guests --interval 1 101 102
	expect "$(ls -A /tmp/host) $(cat /tmp/host/energy_uj)" 'energy_uj kept'
}

test_doctor_says_how_to_get_it()
{
	start
	follow
	guests 101
	expect "$(aet doctor | grep -c ' guest ')" 0 'lines about a VM, on a host'
	share 101 /var/scaphandre
	# No telemetry function is in sight, as in a VM.
	mount -t tmpfs none /sys/bus/pci/devices
	OUTPUT=$(aet doctor || true; umount /var/scaphandre; aet doctor || true)
	umount /sys/bus/pci/devices
	expect_match "$OUTPUT" '^ok +guest +the host shares .* /var/scaphandre'
	expect_match "$OUTPUT" "^warn +guest .*'aet guests'.*mount -t 9p .* energy $POWERCAP"
}

run_tests "$@"
