# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
#
# Usage: history.sh ADDRESS STEP...
#
# The steps of tests/system/history.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

MONITOR=10.0.0.1
SERVER=10.0.0.2
SHARE=/usr/share/intel-aet
COUNTS=/var/tmp/device-counts
BILLED='light.service heavy.service /box steady.service'

join_network()
{
	local port

	udevadm settle
	port=$(basename /sys/class/net/e*)
	/test/bin/busybox ip address add "$1/24" dev "$port"
	/test/bin/busybox ip link set "$port" up
}

# The module as DKMS would leave it, which the install test covers.
install_module()
{
	dpkg-deb --fsys-tarfile packages/module.deb | tar -x --keep-directory-symlink -C /
	install -D -t "/lib/modules/$(uname -r)/updates" root/intel-aet.ko
	depmod
	install -D /dev/stdin /etc/systemd/system/aet-export.service.d/listen.conf <<-END
		[Service]
		Environment=LISTEN=0.0.0.0:9788
	END
	systemctl daemon-reload
	systemctl enable --now intel-aet aet-export
}

# query PROMQL [TIME]: the values, one a line.
query()
{
	curl -sS --fail-with-body --data-urlencode "query=$1" ${2:+-d "time=$2"} \
		http://$MONITOR:9090/api/v1/query | jq -r '.data.result[].value[1]'
}

# await PROMQL
await()
{
	local try

	for try in $(seq 300); do
		[ -z "$(query "$1" 2>/dev/null)" ] || return 0
		sleep 1
	done
	fail "nothing from '$1' in $try tries"
}

# Keep the device's own count for each group that aet follow has had lately.
note_counts()
{
	local name group rmid

	aet list workloads -o name,group | grep aet-w- | while read -r name group; do
		rmid=$(awk -F '\t' -v path="$group" '$9 == path && $7 == 0 { print $4 }' $SNAPSHOT)
		echo "$(cat /proc/sys/kernel/random/boot_id)$group $name $(oobmsm joules all "$rmid")"
	done >>$COUNTS
	sync $COUNTS
}

# device NAME: through all boots.
device()
{
	awk -v name="$1" '$2 == name { last[$1] = $3 }
		END { for (group in last) sum += last[group]; print sum }' $COUNTS
}

reported()
{
	aet report --since @0 --json --filter "$1" | jq .total.core
}

# increase ADDRESS NAME: up to its last scrape. Past that it extrapolates, which shows in so short a life.
increase()
{
	local series="aet_workload_core_energy_joules_total{instance='$1:9788',workload='$2'}"

	query "sum(increase(${series}[1h]))" "$(query "max(timestamp($series))")"
}

expect_daemons()
{
	expect "$(systemctl is-active aet-follow aet-record | xargs)" "$1 $1" daemons
}

test_an_upgrade_leaves_the_daemons_off()
{
	dpkg -i packages/released.deb
	install_module
	expect_match "$(dpkg -i packages/this.deb)" 'systemctl enable --now aet-follow.service aet-record'
	expect_daemons inactive
	expect "$(systemctl is-enabled aet-follow aet-record | xargs)" 'disabled disabled'
	systemctl enable --now aet-follow aet-record
}

# The server says when it is done.
test_prometheus_sees_its_own_host()
{
	cat >/etc/prometheus/prometheus.yml <<-END
		global: {scrape_interval: 5s, evaluation_interval: 15s}
		rule_files: [$SHARE/alerts.yml, $SHARE/fleet-rules.yml]
		scrape_configs: [{job_name: aet, static_configs: [targets: [$MONITOR:9788, $SERVER:9788]]}]
	END
	systemctl start prometheus
	await "aet_up{instance='$MONITOR:9788'}"
	systemd-run -q --wait --unit light /test/usr/bin/work 2000
	note_counts
	/test/bin/busybox nc -l -p 7000 </dev/null
	expect_near "$(increase $MONITOR light.service)" "$(device light.service)" joules 1
}

test_a_new_install_records()
{
	dpkg -i packages/this.deb
	install_module
	expect_daemons active
	eventually aet record --now
	expect "$(stat -c '%a %U %G' /var/lib/intel-aet /var/lib/intel-aet/history.db | xargs)" \
		'750 root intel-aet 640 root intel-aet'
	systemd-analyze security --threshold=25 aet-record
	mkdir -p /var/tmp/box/rootfs
	cp usr/bin/work /var/tmp/box/rootfs
	runc spec --bundle /tmp
	jq '.process += {terminal: false, args: ["/work", "3000"]} | .linux.cgroupsPath = "/box"' \
		/tmp/config.json >/var/tmp/box/config.json
	await "aet_up{instance='$SERVER:9788'}"
}

test_loads()
{
	expect_daemons active
	systemd-run -q --wait --unit light /test/usr/bin/work 2000
	systemd-run -q --wait --unit heavy /test/usr/bin/work 5000
	runc run --bundle /var/tmp/box box
	note_counts
}

# With no scrape and no sample of its own between the load and the unmount.
test_a_remount_loses_nothing()
{
	systemctl stop aet-export
	systemd-run -q --wait --unit light /test/usr/bin/work 2000
	note_counts
	systemctl restart intel-aet
	systemctl start aet-export
	expect_near "$(reported light.service)" "$(device light.service)" joules 1
}

test_an_upgrade_under_load()
{
	local before

	before=$(systemctl show -P MainPID aet-record)
	systemd-run -q --unit steady /test/usr/bin/spin 1000 30
	dpkg -i packages/next.deb
	expect_daemons active
	[ "$(systemctl show -P MainPID aet-record)" != "$before" ] || fail 'it was not restarted'
	sleep 5
	systemctl stop steady
	note_counts
}

# Nothing asks for a sample, and nothing is synced but the device's count.
test_power_cut()
{
	systemctl stop aet-export
	sync
	systemd-run -q --unit doomed /test/usr/bin/spin 1000 25
	sleep 45
	systemctl kill -s STOP doomed
	date +%s | dd of=/var/tmp/cut conv=fsync status=none
	note_counts
	echo 'ok - power_cut' >/dev/ttyS1
	echo '<2>guest result: 0' >/dev/kmsg
	echo b >/proc/sysrq-trigger
}

test_the_report_names_its_gaps()
{
	local lost

	eventually aet record --now
	aet report --since @0 --json >/tmp/report
	expect_match "$(jq -r '.gaps[].cause' /tmp/report | xargs)" 'off .*unmounted .*crash'
	lost=$(jq "$(cat /var/tmp/cut) - (.gaps[] | select(.cause == \"crash\") | .since)" /tmp/report)
	expect_between "$lost" -5 60 'seconds that the power cut lost'
	# It drew one watt.
	expect_between "$(awk "BEGIN { print $(device doomed.service) - $(reported doomed.service) }")" \
		-0.01 $((2 * lost + 10)) 'joules that it lost'
	expect_match "$(aet report)" 'the machine stopped without warning'
}

test_the_report_is_the_devices_count()
{
	local name

	for name in $BILLED; do
		echo "# $name: device $(device "$name"), report $(reported "$name")" >/dev/ttyS1
		expect_near "$(reported "$name")" "$(device "$name")" "$name" 1
	done
	# Three times 5 s at 4 W, and systemd's start of it, which is slow under emulation.
	expect_between "$(reported heavy.service)" 59 70 'the known load'
	expect_between "$(aet report --since @0 --json | jq .total.dram_share)" 100 1e6 DRAM
}

test_prometheus_is_the_devices_count()
{
	local name

	await "aet_workload_core_energy_joules_total{workload='steady.service'} > 0"
	await "aet_history_timestamp_seconds{instance='$SERVER:9788'} > $(date +%s)"
	for name in $BILLED; do
		echo "# $name: Prometheus $(increase $SERVER "$name")" >/dev/ttyS1
		expect_near "$(increase $SERVER "$name")" "$(device "$name")" "$name" 1
	done
}

test_the_fleet_has_both_hosts()
{
	trap '/test/bin/busybox nc $MONITOR 7000 </dev/null' EXIT
	await 'count(instance:aet_workload_dram_share_joules:rate5m > 0) == 2'
	await 'workload:aet_workload_core_energy_joules:rate5m{workload="heavy.service"} > 0'
	jq -r '.panels[].targets[].expr' $SHARE/fleet-dashboard.json |
		sed 's/$__range/1h/g; s/$__rate_interval/1m/g; s/$instance/.*/g' >/tmp/queries
	while read -r promql; do
		[ "$(query "$promql")" ] || fail "nothing from $promql"
	done </tmp/queries
	curl -sS 127.0.0.1:9788/metrics | promtool check metrics
	expect_no_failed_unit
}

join_network "$1"
shift
run_tests "$@"
