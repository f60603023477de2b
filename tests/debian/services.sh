# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The tests of tests/system/services. None depends on another.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

CONFIG=/etc/intel-aet.conf
G=$R/mon_groups

# logged MATCH...
logged()
{
	journalctl --sync
	journalctl -q -o cat "$@"
}

joules()
{
	cat "$1"/mon_data/mon_PERF_PKG_*/core_energy | awk '{ sum += $1 } END { print sum }'
}

# none_like PATTERN: among the monitor groups.
none_like()
{
	[ -z "$(find $G -maxdepth 1 -name "$1")" ]
}

test_every_command_of_a_service_is_counted()
{
	local where="sh -c 'sleep 1; grep ^mon: /proc/self/cpu_resctrl_groups >>/run/around'"

	printf '%s\n' '[Service]' 'ExecStart=sleep 600' "ExecStartPre=$where" "ExecStartPost=$where" \
		"ExecReload=$where" "ExecStop=$where" "ExecStopPost=$where" >/run/systemd/system/around.service
	systemctl start aet-follow
	trap 'systemctl stop aet-follow' EXIT
	eventually is_following
	systemctl start around
	systemctl reload around
	group=$(aet list -j workloads | jq -r '.workloads[] | select(.name == "around.service").group')
	systemctl stop around
	expect "$(uniq -c /run/around | xargs)" "5 mon:${group##*/}"
}

# billed NAME: a workload's joules.
billed()
{
	aet list -j workloads | jq --arg name "$1" '[.workloads[] | select(.name == $name).joules] | add'
}

is_following()
{
	grep -q '^mon:aet-w-' /proc/self/cpu_resctrl_groups
}

test_follow_names_services_and_users()
{
	# How soon a task is placed depends on the host here; guest/follow.sh counts instructions.
	local name work='sleep 1; exec /test/usr/bin/work'

	systemctl start aet-follow
	trap 'systemctl stop aet-follow' EXIT
	eventually is_following
	systemd-analyze security --threshold=25 aet-follow
	systemd-run -q --unit light -p RemainAfterExit=yes sh -c "$work 2000"
	systemd-run -q --unit heavy --wait -p DynamicUser=yes sh -c "$work 6000"
	systemd-run -q --slice user-65534.slice --wait sh -c "$work 2000"
	for name in light.service:2 heavy.service:6 nobody:2; do
		# systemd's own start of a command counts too, and is slow under emulation.
		expect_between "$(billed "${name%:*}")" $((4 * ${name#*:})) $((4 * ${name#*:} + 4)) "$name"
	done
	expect "$(logged _SYSTEMD_UNIT=aet-follow.service)" '' "the daemon's complaints"
	systemctl stop light aet-follow
	none_like 'aet-w-*'
}

# sandboxed PLACE [OPTION]...: write to resctrl as a unit that should not.
sandboxed()
{
	local place="$1"

	shift
	systemd-run -q --wait --collect --pipe -p ProtectKernelTunables=yes "$@" sh -c "echo 0 >$place/tasks"
}

test_sandbox_needs_to_name_the_mount_point()
{
	# systemd 257 can leave the whole of /sys writable.
	systemd-run -q --wait --collect -p ProtectKernelTunables=yes test -w /sys ||
		expect_error 'Read-only' sandboxed $R
	expect_error 'Read-only' sandboxed $R -p ReadOnlyPaths=-$R
	trap 'rm $CONFIG; systemctl reload intel-aet' EXIT
	put MOUNT_POINT=/run/aet $CONFIG
	systemctl reload intel-aet
	sandboxed /run/aet
	expect_match "$(logged -u intel-aet)" 'ProtectKernelTunables= does not cover /run/aet'
	expect_error 'Read-only' sandboxed /run/aet -p ReadOnlyPaths=-/run/aet
}

test_reload_keeps_totals_and_the_mount_stays_busy()
{
	aet run --group kept -- spin 0.5
	sleep 0.2
	before=$(joules $G/kept)
	trap 'rm $CONFIG; systemctl reload intel-aet' EXIT
	put MODE=0999 $CONFIG
	expect_error 'failed' systemctl reload intel-aet
	put MODE=0444 $CONFIG
	systemctl reload intel-aet
	expect "$(stat -c %a $SNAPSHOT)" 444 mode
	expect_between "$before" 1 100 joules
	expect "$(joules $G/kept)" "$before" joules
	expect_error busy umount $R
	expect "$(mounts)" "resctrl:$R aetfs:$R" mounts
}

test_new_layout_file_reloads()
{
	systemctl start intel-aet-layouts
	expect_error busy umount $R
	expect_no_failed_unit
}

set -e
cp -r installed/. /
systemd-sysusers
insmod /test/root/intel-aet.ko
ln -s /test/root/intel-aet.ko /root
systemctl daemon-reload
systemctl start intel-aet
set +e
run_tests "$@"
