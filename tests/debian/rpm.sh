# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The steps of tests/system/rpm.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

reset_server()
{
	journalctl -b -q -o cat -u 'intel-aet*' -u 'aet-*' -n 15
	journalctl -b -q -o cat -k --grep denied | grep -v 'ttyS1\|/tmp/' | tail -n 15
}

daemons()
{
	systemctl is-active aet-export aet-follow aet-record | xargs
}

expect_no_denial()
{
	expect "$(getenforce)" Enforcing
	expect "$(journalctl -b -q --grep 'denied.*(comm="aet|"aetfs"|"resctrl")')" '' denials
	expect_no_failed_unit
}

# A service that nobody has placed is on the bill.
expect_billing()
{
	systemd-run --wait --unit="$1" dd if=/dev/zero of=/dev/null bs=1M count=2000
	eventually sh -c "aet record --now && aet report -S @0 | grep -E '^$1.service +service '"
}

test_install()
{
	let_dkms_copy /test/root/intel-aet.ko
	rpm --install --nodeps 1/*.rpm
	expect_match "$(dkms status)" '^intel-aet/.*: installed$'
	ls /usr/share/man/man1/aet.1.gz /usr/share/man/man1/aet-import-layout.1.gz
	expect "$(mounts)" "resctrl:$R aetfs:$R" mounts
	expect "$(daemons)" 'inactive active active' 'the exporter and the daemons'
	measures first
	expect_billing installed
	expect_no_denial
}

# in_domain TYPE COMMAND
in_domain()
{
	runcon -t "$1" sh -c "$2"
}

# The policy's say on resctrl holds on aetfs, for better and for worse.
test_confined()
{
	local manage="cd $R && cat schemata && mkdir A && echo 0 >A/tasks && rmdir A"

	cat >/tmp/confined.cil <<-END
		(macro confined ((type it))
			(roletype system_r it)
			(typeattributeset domain it)
			(allow it shell_exec_t (file (entrypoint execute map open read getattr)))
			(allow it bin_t (file (execute execute_no_trans map open read getattr)))
			(allow it initrc_t (fd (use)))
			(allow it file_type (dir (search getattr)))
			(allow it sysfs_t (dir (search)))
			(allow it self (capability (dac_override)))
			(allow initrc_t it (process (transition))))
		(type manager_t)
		(call confined (manager_t))
		(allow manager_t unlabeled_t (dir (all)))
		(allow manager_t unlabeled_t (file (all)))
		(type stranger_t)
		(call confined (stranger_t))
	END
	semodule -i /tmp/confined.cil
	systemctl stop intel-aet
	expect "$(mounts)" "resctrl:$R" mounts
	in_domain manager_t "$manage"
	systemctl start intel-aet
	in_domain manager_t "$manage && cat mon_data/mon_PERF_PKG_00/core_energy"
	expect_no_denial
	in_domain stranger_t 'cat /dev/null'
	expect_error '' in_domain stranger_t "cat $SNAPSHOT"
}

test_upgrade()
{
	local epoch recorder

	systemctl disable --now aet-follow
	echo MODE=0444 >>/etc/intel-aet.conf
	epoch=$(grep ^epoch $SNAPSHOT) recorder=$(systemctl show -P MainPID aet-record)
	rpm --upgrade --nodeps 2/*.rpm
	expect_match "$(rpm -q aet)" -2
	expect_match "$(dkms status)" '^intel-aet/.*: installed$'
	expect "$(grep ^epoch $SNAPSHOT)" "$epoch" 'the totals'
	expect "$(daemons)" 'inactive inactive active' 'the exporter and the daemons'
	[ "$(systemctl show -P MainPID aet-record)" != "$recorder" ] || fail 'the old recorder still runs'
	expect "$(tail -n 1 /etc/intel-aet.conf)" MODE=0444
	systemctl enable aet-follow aet-export
}

test_reboot()
{
	expect "$(mounts)" "resctrl:$R aetfs:$R" mounts
	expect "$(daemons)" 'active active active' 'the exporter and the daemons'
	measures kept
	expect_billing rebooted
	expect_match "$(aet report --since @0)" '^installed.service '
	expect_no_denial
}

test_erase()
{
	rpm --erase --nodeps intel-aet-dkms aet libaet libaet-devel python3-aet
	expect "$(mounts)" "resctrl:$R" mounts
	[ -d $R/mon_groups/kept ] || fail 'the group is gone'
	[ ! -d /sys/module/intel_aet ] || fail 'the module is still loaded'
	[ -s /var/lib/intel-aet/history.db ] || fail 'the history is gone'
	expect "$(dkms status)$(semodule -l | grep aet)" '' "DKMS's and SELinux's modules"
	expect "$(systemctl list-units --no-legend '*aet*')" '' 'units left'
	expect_no_denial
}

run_tests "$@"
