# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # jq and awk expand these
#
# The steps of tests/system/upgrade.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

SHARE=/usr/share/intel-aet
UNITS=/etc/systemd/system
OURS='intel-aet aet-follow aet-record aet-export'
# They have the release's drop-in: a copy, a link, a copy that names a group, and a template's.
TENANTS='copied.service linked.service named.service instance@1.service'

# install_packages old|new [COMMAND]...: COMMAND runs between unpacking and configuring.
install_packages()
{
	local from="/test/$1" modules

	modules=/lib/modules/$(uname -r)
	shift
	# Without headers DKMS builds nothing, which saves minutes. tests/system/install has it build.
	rm -f "$modules/build"
	install -D -t "$modules/updates" "$from/intel-aet.ko"
	grep -q intel-aet "$modules/modules.dep" || depmod
	if [ -d /etc/dkms ]; then
		dpkg --unpack "$from"/*.deb
	else
		dpkg --unpack "$from"/aet_*.deb
		dpkg-deb --fsys-tarfile "$from"/intel-aet-dkms_*.deb | tar -x --keep-directory-symlink -C /
	fi
	"$@"
	dpkg --configure --pending
}

expect_active()
{
	local unit

	for unit; do
		expect "$(systemctl is-active "$unit")" active "$unit"
	done
	expect_no_failed_unit
}

as_alice()
{
	setpriv --reuid=1000 --regid=1000 --clear-groups env XDG_RUNTIME_DIR=/run/user/1000 "$@"
}

# sleeper FILE: a service that does nothing.
sleeper()
{
	mkdir -p "$1.d"
	printf '%s\n' '[Service]' Type=exec 'ExecStart=sleep 1d' '[Install]' WantedBy=multi-user.target >"$1"
}

# group_of UNIT: its main process's monitor group.
group_of()
{
	sed -n 's|^mon:|/mon_groups/|p' "/proc/$(systemctl show -P MainPID "$1")/cpu_resctrl_groups"
}

is_followed()
{
	aet list -j workloads | jq -e --arg name "$1" --arg group "$(group_of "$1")" \
		'any(.workloads[]; .name == $name and .group == $group)' >/dev/null
}

reported()
{
	aet report --since @0 --json --filter "$1" | jq .total.core
}

test_the_release_runs()
{
	local name

	install_packages old
	for name in copied linked named instance@; do
		sleeper $UNITS/$name.service
		cp $SHARE/aet-group.conf $UNITS/$name.service.d
	done
	ln -sf $SHARE/aet-group.conf $UNITS/linked.service.d
	sed -i 's/=aet:/=aet.customer:/' $UNITS/named.service.d/aet-group.conf
	# shellcheck disable=SC2086 # one unit a word
	systemctl enable --now $OURS && systemctl enable --now $TENANTS
	expect "$(for name in $TENANTS; do basename "$(group_of "$name")"; done | xargs)" \
		'copied.service linked.service customer instance@1.service' groups

	systemd-sysusers --inline 'u alice 1000 - /home/alice'
	sleeper /home/alice/.config/systemd/user/mine.service
	cp $SHARE/aet-group.conf /home/alice/.config/systemd/user/mine.service.d
	systemctl start user@1000
	as_alice systemctl --user start mine
	[ -S /run/user/1000/aet-join.socket ]
}

# A service and a container use two and three seconds of CPU time.
test_loads()
{
	if [ ! -d /var/tmp/box ]; then
		install -D -t /var/tmp/box/rootfs usr/bin/work
		runc spec --bundle /tmp
		jq '.process += {terminal: false, args: ["/work", "3000"]} | .linux.cgroupsPath = "/box"' \
			/tmp/config.json >/var/tmp/box/config.json
	fi
	note_run load.service systemd-run -q --wait --unit load /test/usr/bin/work 2000
	note_run /box runc run --bundle /var/tmp/box box
	aet record --now
}

# As another package's postinst does while ours is only unpacked.
restart_a_service()
{
	systemctl daemon-reload
	systemctl restart instance@1
}

test_the_upgrade_keeps_all_running()
{
	local epoch tenants unit

	reported load.service >/tmp/before
	epoch=$(grep ^epoch $SNAPSHOT) tenants=$(systemctl show -P MainPID copied linked named)
	install_packages new restart_a_service
	# shellcheck disable=SC2086 # one unit a word
	expect_active $OURS $TENANTS
	expect "$(grep ^epoch $SNAPSHOT)" "$epoch" 'the totals'
	expect "$(systemctl show -P MainPID copied linked named)" "$tenants" "the services' processes"
	expect "$(dkms status)" "intel-aet/$(aet --version | cut -d ' ' -f 2): added" "DKMS's modules"
	for unit in aet-follow aet-record aet-export; do
		expect "$(readlink "/proc/$(systemctl show -P MainPID $unit)/exe")" \
			/usr/libexec/intel-aet/$unit 'the program that runs'
	done
}

test_an_upgrade_leaves_a_disabled_daemon_off()
{
	systemctl disable --now aet-follow
	expect_match "$(install_packages new restart_a_service)" 'systemctl enable --now aet-follow'
	expect "$(systemctl is-enabled aet-follow) $(systemctl is-active aet-follow)" 'disabled inactive'
	# shellcheck disable=SC2086 # one unit a word
	expect_active aet-record aet-export $TENANTS
	expect "$(group_of copied)" /mon_groups/copied.service 'the group that still counts it'
	systemctl enable --now aet-follow
	/usr/libexec/intel-aet/retire-drop-in
}

test_the_history_is_kept()
{
	eventually aet record --now
	expect_between "$(cat /tmp/before)" 7.9 12 'joules before the upgrade'
	expect "$(reported load.service)" "$(cat /tmp/before)" joules
}

test_services_with_the_drop_in_are_followed()
{
	local unit

	for unit in $TENANTS; do
		eventually is_followed "$unit"
	done
	expect "$(find $R/mon_groups -maxdepth 1 -name '*.service')" '' "the drop-in's groups"
	expect "$(systemctl list-units --no-legend 'aet-join*')$(find /run -maxdepth 3 -name 'aet-join*')" '' \
		'what is left of aet-join'
	# shellcheck disable=SC2086 # one unit a word
	systemctl restart $TENANTS
	for unit in $TENANTS; do
		eventually is_followed "$unit"
	done
	as_alice systemctl --user restart mine
	as_alice systemctl --user is-active mine
	expect_no_failed_unit
}

# As the release's manual had it.
test_prometheus_starts_as_it_was_configured()
{
	cat >/etc/prometheus/prometheus.yml <<-END
		rule_files: [$SHARE/alerts.yml, $SHARE/fleet-rules.yml, $SHARE/rules.yml]
		scrape_configs: [{job_name: aet, static_configs: [targets: [127.0.0.1:9788]]}]
	END
	systemctl start prometheus
	eventually curl -fs 127.0.0.1:9090/-/ready
	expect_match "$(curl -fs 127.0.0.1:9090/api/v1/rules)" AetExporterDown alerts
	systemctl stop prometheus
}

# Only the recorder's own care brings the last loads to the disk.
test_power_cut()
{
	sync
	test_loads
	date +%s | dd of=/var/tmp/cut conv=fsync status=none
	echo 'ok - power_cut' >/dev/ttyS1
	echo '<2>guest result: 0' >/dev/kmsg
	echo b >/proc/sysrq-trigger
}

test_all_comes_back()
{
	# shellcheck disable=SC2086 # one unit a word
	expect_active $OURS $TENANTS
	eventually is_followed copied.service
	test_loads
}

test_the_report_names_the_power_cut()
{
	local since

	since=$(aet report --since @0 --json | jq '[.gaps[] | select(.cause == "crash") | .since] | min')
	expect_between "$since" $(($(cat /var/tmp/cut) - 30)) $(($(cat /var/tmp/cut) + 2)) 'the start of the gap'
}

test_the_bill_is_the_devices_count()
{
	local name

	for name in load.service /box; do
		echo "# $name: device $(device $name) J, report $(reported $name) J" >/dev/ttyS1
		expect_near "$(reported $name)" "$(device $name)" $name 0.1
	done
	# Three times, at 4 W. The rest is their start, which is slow under emulation.
	expect_between "$(reported load.service)" 23 48 'the known load of the service'
	expect_between "$(reported /box)" 35 72 'the known load of the container'
	expect_between "$(aet report --since @0 --json | jq .total.dram_share)" 10 1e6 DRAM
}

test_purging_keeps_the_history()
{
	reported /box >/tmp/before
	dpkg --purge intel-aet-dkms aet
	expect "$(stat -c '%a %U %G' /var/lib/intel-aet /var/lib/intel-aet/history.db | xargs)" \
		'750 root intel-aet 640 root intel-aet'
	expect "$(systemctl list-units --no-legend 'aet-*.service' 'intel-aet*')" '' 'units left'
	[ ! -d $SYS ] || fail 'the module is still loaded'
	mv /var/lib/intel-aet /var/lib/kept
}

test_a_new_install_records()
{
	install_packages new
	expect_active intel-aet aet-follow aet-record
	expect "$(systemctl is-enabled aet-export) $(systemctl is-active aet-export)" 'disabled inactive'
	eventually is_followed copied.service
	systemd-run -q --wait --unit load /test/usr/bin/work 1000
	expect_between "$(reported load.service)" 3.5 7 joules
	expect "$(aet report --history /var/lib/kept/history.db --since @0 --json --filter /box |
		jq .total.core)" "$(cat /tmp/before)" 'the history that was kept'
	systemd-analyze security --threshold=25 aet-follow aet-record
}

run_tests "$@"
