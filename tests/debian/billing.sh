# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The steps of tests/system/billing.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

ENERGY=aet_core_energy_joules_total
SHARE=/usr/local/share/intel-aet
TENANTS='steady flaky brief'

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

# scraped JOB: wait for a scrape that began after now.
scraped()
{
	eventually holds "timestamp(aet_rmids{job=\"$1\"}) > $(date +%s) + 2"
}

# The monthly query on one line, which leaves out its comments.
monthly()
{
	grep -v '^ *#' $SHARE/monthly.promql | tr -d '\n'
}

# billed PATH: by the monthly query.
billed()
{
	query "$(monthly) and on (group) $ENERGY{group=\"$1\"}"
}

# device PATH: the device's own count for a group, whether it is still there or not.
device()
{
	oobmsm joules all "$(awk -F '\t' -v path="$1" '$9 == path && $7 == 0 { print $4 }' $SNAPSHOT)"
}

# charge yes|no: whether the device counts.
charge()
{
	local paused=1

	[ "$1" = no ] || paused=0
	oobmsm control 0 paused $paused
	oobmsm control 1 paused $paused
}

# tenant NAME 'SPIN-ARGUMENTS' SETTING...: a service that logs its group, and works.
tenant()
{
	local unit="/etc/systemd/system/$1.service" work="$2"

	shift 2
	printf '%s\n' '[Service]' "$@" \
		"ExecStart=sh -c 'grep ^mon: /proc/self/cpu_resctrl_groups; exec /test/usr/bin/spin $work'" \
		>"$unit"
	install -D -m 644 -t "$unit.d" $SHARE/aet-group.conf
}

# groups_seen UNIT: what it logged, once for each start.
groups_seen()
{
	journalctl --sync
	journalctl -q -o cat -u "$1" | grep '^mon:'
}

test_install()
{
	cp -r installed/. /
	install -D -t "/lib/modules/$(uname -r)/updates" intel-aet.ko
	depmod
	systemd-sysusers
	# From zero, so that the device and aetfs count the same energy.
	oobmsm pause
	systemctl enable --now intel-aet aet-export
	expect "$(mounts)" "resctrl:$R aetfs:$R" mounts
}

test_exporter_is_confined()
{
	local status

	status=$(cat "/proc/$(systemctl show -P MainPID aet-export)/status")
	expect_match "$status" '^Uid:.[1-9]'
	expect_match "$status" '^CapEff:.0+$'
	systemd-analyze security --threshold=15 aet-export
}

test_prometheus_scrapes()
{
	cat >/etc/prometheus/prometheus.yml <<-END
		global: {scrape_interval: 1s}
		rule_files: [$SHARE/alerts.yml, $SHARE/rules.yml]
		scrape_configs:
		- {job_name: aet, static_configs: [targets: [127.0.0.1:9788]]}
		- {job_name: node, scrape_interval: 5s, static_configs: [targets: [127.0.0.1:9100]]}
	END
	put 'ARGS=--web.listen-address=127.0.0.1:9090' /etc/default/prometheus
	put 'ARGS=--web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.textfile' \
		/etc/default/prometheus-node-exporter
	# increase() needs to see these at zero.
	for name in $TENANTS; do
		mkdir "$R/mon_groups/$name.service"
	done
	systemctl start prometheus
	scraped aet
}

test_services_work()
{
	tenant steady '600 20' DynamicUser=yes PrivateUsers=yes PrivateNetwork=yes \
		ProtectKernelTunables=yes InaccessiblePaths=/sys RestrictAddressFamilies=none \
		SystemCallFilter=@system-service CapabilityBoundingSet=
	tenant flaky '3 10' User=nobody Restart=always StartLimitInterval=0
	tenant brief '600 30' User=daemon ProtectSystem=strict
	tenant late 2 Type=oneshot
	systemctl daemon-reload
	charge yes
	# shellcheck disable=SC2086 # three units
	systemctl start $TENANTS
	sleep 30
	systemctl stop brief
	rmdir $R/mon_groups/brief.service

	# While nothing is scraped, a new group does all its work.
	systemctl kill --signal=STOP aet-export
	systemctl start late
	systemctl kill --signal=KILL aet-export
	sleep 40
	systemctl stop steady flaky
	expect "$(systemctl show -P NRestarts aet-export)" 1 'restarts of the exporter'
}

test_every_start_was_in_its_group()
{
	for name in $TENANTS late; do
		expect "$(groups_seen "$name" | sort -u)" "mon:$name.service" 'groups'
	done
	expect_between "$(groups_seen flaky | wc -l)" 5 100 starts
}

# runc makes a control group for the container, and removes it at the end.
test_container()
{
	install -D -t /tmp/box/rootfs /test/usr/bin/spin
	cd /tmp/box || return
	runc spec
	jq '.process += {terminal: false, args: ["/spin", "2"]} |
		.linux.intelRdt = {l3CacheSchema: "L3:0=ff"}' config.json >edited.json
	mv edited.json config.json
	runc run box
	[ ! -e $R/box ] || fail 'runc left its group'
	charge no
	scraped aet
	expect_between "$(device /box)" 4 100 "the container's joules"
	expect_near "$(billed /box)" "$(device /box)" 0.01 container
}

# increase PATH. A minute on, it extrapolates by half a scrape whenever the last one was.
increase()
{
	query "sum(increase($ENERGY{group=\"$1\"}[1h]))" $(($(date +%s) + 60))
}

test_increase_is_within_2_percent()
{
	for name in $TENANTS; do
		path=/mon_groups/$name.service
		expect_between "$(device "$path")" 10 1000 "the joules of $name"
		expect_near "$(increase "$path")" "$(device "$path")" 2 "increase() of $name"
	done
}

test_monthly_query_sees_the_first_step()
{
	expect_between "$(increase /mon_groups/late.service)" 0 0.1 'what increase() sees'
	expect_between "$(device /mon_groups/late.service)" 4 100 'what was used'
	for name in $TENANTS late; do
		path=/mon_groups/$name.service
		expect_near "$(billed "$path")" "$(device "$path")" 0.01 "the bill of $name"
	done
}

test_sum_is_the_machine()
{
	expect_near "$(query "sum($ENERGY)")" "$(oobmsm joules all all)" 0.0001 'all series'
	expect_near "$(query "sum($(monthly))")" "$(oobmsm joules all all)" 0.0001 'all bills'
	expect "$(query "sum(resets(${ENERGY}[1h]))")" 0 'falls'
}

test_dashboard()
{
	# shellcheck disable=SC2016 # Grafana's variables
	jq -r '.panels[].targets[].expr' $SHARE/dashboard.json |
		sed 's/$__range_s/3600/g; s/$__range/1h/g; s/$__rate_interval/1m/g; s/$instance/.*/g' \
			>/tmp/queries
	expect "$(wc -l </tmp/queries)" "$(jq '.panels | length' $SHARE/dashboard.json)" queries
	while read -r promql; do
		holds "$promql" || fail "nothing from $promql"
	done </tmp/queries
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
	expect_near "$(query "sum($ENERGY{job=\"node\"})")" "$(oobmsm joules all all)" 0.0001 textfile
	for name in 'a b' 'x"y\134z' '=1+1' 'a\011b' 'a\012b' '\033[2J' 'a\377' café; do
		holds "$ENERGY{job=\"node\",group=\`/mon_groups/$name\`}" || fail "no series for $name"
	done
}

test_names_of_groups()
{
	local longest

	longest=$(printf 'a%071d' 0)
	tenant "$longest" 0 Type=oneshot
	tenant shop 0 Type=oneshot
	sed -i 's/=aet:/=aet.customer.7:/' /etc/systemd/system/shop.service.d/aet-group.conf
	systemctl daemon-reload
	systemctl restart aet-join.socket
	systemctl start shop "$longest"
	expect "$(groups_seen shop)" mon:customer.7
	expect "$(groups_seen "$longest")" "mon:$longest.service"
}

# The exporter has a mount namespace of its own.
test_exporter_follows_a_remount()
{
	local series="$ENERGY{job=\"aet\",group=\"/\",package=\"0\"}"

	systemctl restart intel-aet
	scraped aet
	expect "$(query "$series")" 0 'the new count'
	expect "$(query "count(last_over_time(${series}[1h]))")" 2 'series, one for each mount'
}

test_services_start_when_they_cannot_be_counted()
{
	systemctl stop intel-aet
	systemctl start shop
	systemctl mask --now aet-join.socket
	systemctl start shop
	expect "$(groups_seen shop | xargs)" 'mon:customer.7 mon: mon:'
	journalctl -u 'aet-join@*' | grep 'aetfs is not mounted'
}

run_tests "$@"
