# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The tests of tests/system/services. None depends on another.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

CONFIG=/etc/intel-aet.conf
DROP_IN=/usr/local/share/intel-aet/aet-group.conf
G=$R/mon_groups
UNITS=/run/systemd/system
WHERE='grep ^mon: /proc/self/cpu_resctrl_groups'

# unit NAME SETTING...: a service with the drop-in.
unit()
{
	local file="$UNITS/$1.service"

	shift
	install -D -m 644 -t "$file.d" $DROP_IN
	printf '%s\n' '[Service]' "$@" >"$file"
}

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

no_follower()
{
	[ -z "$(systemctl list-units --no-legend 'aet-join@*')" ]
}

test_every_command_of_a_oneshot_is_counted()
{
	unit twice Type=oneshot RemainAfterExit=yes User=daemon \
		'ExecStart=/test/usr/bin/spin 1' 'ExecStart=/test/usr/bin/spin 1'
	systemctl start twice
	# At 4 W. The unit's CPU time includes systemd's own work before each exec.
	expect_between "$(joules $G/twice.service)" 7.9 \
		"$(systemctl show -P CPUUsageNSec twice | awk '{ print $1 * 4.1e-9 }')" joules
	systemctl stop twice
	eventually no_follower
}

test_commands_around_the_main_one_are_counted()
{
	local where="sh -c 'sleep 1; $WHERE >>/run/around'"

	unit around 'ExecStart=sleep 600' "ExecStartPre=$where" "ExecStartPost=$where" \
		"ExecReload=$where" "ExecStop=$where" "ExecStopPost=$where"
	systemctl start around
	systemctl reload around
	systemctl stop around
	expect "$(uniq -c /run/around | xargs)" '5 mon:around.service'
}

test_first_release_of_the_drop_in()
{
	unit old Type=oneshot "ExecStart=sh -c '$WHERE >/run/old'" \
		"ExecStart=sh -c 'sleep 1; $WHERE >>/run/old'"
	printf '%s\n' '[Unit]' Wants=aet-join.socket 'After=aet-join.socket intel-aet.service' \
		'[Service]' LoadCredential=aet:/run/aet-join.socket SetCredential=aet:- \
		>$UNITS/old.service.d/aet-group.conf
	systemctl start old
	expect "$(xargs </run/old)" 'mon:old.service mon:old.service'
}

test_a_process_that_moves_itself_is_left_there()
{
	unit mover "ExecStart=aet run --steal --group chosen -- sleep 600" ExecReload=true
	systemctl start mover
	eventually grep -q . $G/chosen/tasks
	systemctl reload mover
	sleep 1
	expect "$(cat $G/chosen/tasks)" "$(systemctl show -P MainPID mover)" tasks
	systemctl stop mover
}

test_user_unit_runs_and_the_log_says_why_it_is_not_counted()
{
	systemd-sysusers --inline 'u alice 1000 - /home/alice'
	UNITS=/home/alice/.config/systemd/user
	unit mine Type=oneshot "ExecStart=sh -c '$WHERE >/tmp/mine'"
	systemctl start user@1000
	trap 'systemctl stop user@1000' EXIT
	setpriv --reuid=1000 --regid=1000 --clear-groups env XDG_RUNTIME_DIR=/run/user/1000 \
		systemctl --user start mine
	expect "$(cat /tmp/mine)" mon:
	expect_match "$(logged _UID=1000)" 'mine.service is not counted: .*root'
}

test_instances_give_back_their_rmids()
{
	unit job@ Type=oneshot "ExecStart=sh -c '$WHERE >>/run/jobs'"
	for i in $(seq "$(cat /test/instances)"); do
		systemctl start "job@$i"
	done
	expect "$(sort -u /run/jobs | grep -c '^mon:job@')" "$(cat /test/instances)" 'instances counted'
	eventually none_like 'job@*'
	eventually no_follower
}

test_transient_units_give_back_their_rmids()
{
	systemctl start aet-join.socket
	systemd-run --wait -u passing -p LoadCredential=aet:/run/aet-join.socket \
		sh -c "$WHERE >/run/passing"
	expect "$(cat /run/passing)" mon:passing.service
	eventually none_like passing.service
}

test_restarted_instance_is_counted()
{
	unit again@ Type=exec 'ExecStart=sleep 600'
	for i in 1 2 3 4 5; do
		systemctl reset-failed
		systemctl restart again@1
		sleep 0.5
		expect "$(cat $G/again@1.service/tasks)" "$(systemctl show -P MainPID again@1)" tasks
	done
	systemctl stop again@1
	eventually none_like 'again@*'
}

test_chosen_group_outlasts_its_instance()
{
	unit named@ Type=oneshot ExecStart=true
	sed -i 's/=aet:/=aet.%i:/' $UNITS/named@.service.d/aet-group.conf
	systemctl start named@shop
	eventually no_follower
	[ -d $G/shop ] || fail 'the group is gone'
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
	unit chosen Type=oneshot "ExecStart=sh -c 'sleep 1; $WHERE >/run/chosen'"
	systemctl start chosen
	expect "$(cat /run/chosen)" mon:chosen.service 'a service with the drop-in'
	expect "$(logged _SYSTEMD_UNIT=aet-follow.service)" '' "the daemon's complaints"
	systemctl stop light aet-follow
	none_like 'aet-w-*'
}

test_running_service_does_not_hold_aetfs()
{
	unit lasting Type=exec 'ExecStart=sleep 600'
	systemctl start lasting
	trap 'systemctl stop lasting' EXIT
	systemctl stop intel-aet
	eventually rmmod intel_aet
	load
	systemctl start intel-aet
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
