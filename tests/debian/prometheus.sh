# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # Grafana's variables
#
# The steps of tests/system/prometheus.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

ENERGY=aet_core_energy_joules_total
SHARE=/usr/share/intel-aet

# query PROMQL [TIME]: the values, one a line.
query()
{
	curl -sS --fail-with-body --data-urlencode "query=$1" ${2:+-d "time=$2"} \
		http://127.0.0.1:9090/api/v1/query | jq -r '.data.result[].value[1]'
}

holds()
{
	[ -n "$(query "$1")" ]
}

# await PROMQL
await()
{
	local try

	for try in $(seq 300); do
		! holds "$1" 2>/dev/null || return 0
		sleep 1
	done
	fail "nothing from '$1' in $try tries"
}

# scraped JOB: wait for a scrape that began after now.
scraped()
{
	await "timestamp(aet_rmids{job=\"$1\"}) > $(date +%s) + 2"
}

test_install()
{
	cat >/etc/prometheus/prometheus.yml <<-END
		global: {scrape_interval: 2s, evaluation_interval: 15s}
		rule_files: [$SHARE/alerts.yml, $SHARE/fleet-rules.yml]
		scrape_configs:
		- {job_name: aet, static_configs: [targets: [127.0.0.1:9788]]}
		- {job_name: node, scrape_interval: 5s, static_configs: [targets: [127.0.0.1:9100]]}
	END
	put 'ARGS=--web.listen-address=127.0.0.1:9090' /etc/default/prometheus
	put 'ARGS=--web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.textfile' \
		/etc/default/prometheus-node-exporter
	# From zero, so that the device and aetfs count the same energy.
	oobmsm pause
	let_dkms_copy /test/root/intel-aet.ko
	dpkg -i packages/*.deb
	charge yes
	systemctl enable --now aet-export prometheus
	scraped aet
}

test_exporter_is_confined()
{
	local status

	status=$(cat "/proc/$(systemctl show -P MainPID aet-export)/status")
	expect_match "$status" '^Uid:.[1-9]'
	expect_match "$status" '^CapEff:.0+$'
	systemd-analyze security --threshold=15 aet-export
}

test_sum_is_the_machine()
{
	charge no
	scraped aet
	expect_near "$(query "sum($ENERGY)")" "$(oobmsm joules all all)" 0.0001 'all series'
	expect "$(query "sum(resets(${ENERGY}[1h]))")" 0 'falls'
	charge yes
}

test_load()
{
	scraped aet
	note_run load.service systemd-run -q --wait --unit load /test/usr/bin/work 2000
	scraped aet
}

# The exporter has a mount namespace of its own.
test_exporter_follows_a_remount()
{
	local series="$ENERGY{job=\"aet\",group=\"/\",package=\"0\"}"

	systemctl restart intel-aet
	scraped aet
	expect "$(query "count(last_over_time(${series}[1h]))")" 2 'series, one for each mount'
}

# Up to its last scrape. Past that it extrapolates, which shows in so short a life.
test_a_workloads_increase_is_the_devices_count()
{
	local series='aet_workload_core_energy_joules_total{job="aet",workload="load.service"}'

	await "$series > 0.99 * $(device load.service)"
	expect_between "$(device load.service)" 23 48 'three times 2 s at 4 W'
	expect_near "$(query "sum(increase(${series}[1h]))" "$(query "max(timestamp($series))")")" \
		"$(device load.service)" joules 1
}

test_dashboards()
{
	local uid=0123456789abcdef0123456789abcdef

	mkdir -p /var/log/pods/shop_cart_$uid /sys/fs/cgroup/kubepods/pod$uid
	enter write /sys/fs/cgroup/kubepods/pod$uid spin 1
	await 'increase(aet_workload_core_energy_joules_total{namespace="shop"}[1h])'
	await 'workload:aet_workload_core_energy_joules:rate5m{workload="load.service"} > 0'
	jq -r '.panels[].targets[]?.expr' $SHARE/*dashboard.json |
		sed 's/$__range_s/3600/g; s/$__range/1h/g; s/$__rate_interval/1m/g; s/$instance/.*/g' \
			>/tmp/queries
	expect_between "$(wc -l </tmp/queries)" 2 100 queries
	while read -r promql; do
		holds "$promql" || fail "nothing from $promql"
	done </tmp/queries
	curl -sS 127.0.0.1:9788/metrics | promtool check metrics
	expect_no_failed_unit
}

test_awkward_names_through_node_exporter()
{
	local file=/var/lib/prometheus/node-exporter/aet.prom

	cd $R/mon_groups || return
	mkdir 'a b' 'x"y\z' '=1+1' "$(printf 'a\tb')" "$(printf '\033[2J')" "$(printf 'a\377')" \
		"$(printf '%0255d' 0)" café renamed
	mv renamed "$(printf 'a\nb')"
	aet export --textfile $file
	promtool check metrics <$file
	systemctl start prometheus-node-exporter
	scraped node
	expect "$(query "count($ENERGY{job=\"node\"})")" "$(grep -c "^$ENERGY" $file)" series
	for name in 'a b' 'x"y\134z' '=1+1' 'a\011b' 'a\012b' '\033[2J' 'a\377' café; do
		holds "$ENERGY{job=\"node\",group=\`/mon_groups/$name\`}" || fail "no series for $name"
	done
}

run_tests "$@"
