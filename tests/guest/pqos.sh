# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with pqos --with aet --parallel
# alone
# kernels:
# more-kernels: 6.12
#
# Intel's own client reads a busy core's 4 W through aetfs, and what else it does there.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

pqos()
{
	/opt/pqos/ld-linux-x86-64.so.2 --library-path /opt/pqos /opt/pqos/pqos "$@"
}

# watts ARGUMENT...: the last reading of power.
watts()
{
	pqos --iface=os "$@" -t 2 -u csv | cat >/tmp/pqos
	cat /tmp/pqos >&2
	awk -F , '/^Time/ { for (i = 1; i <= NF; i++) if (tolower($i) ~ /power/) column = i }
		column && /^[0-9]/ { watts = $column } END { print watts }' /tmp/pqos
}

test_by_core_and_by_pid()
{
	start
	taskset -c 2 spin 60 &
	expect_between "$(watts -m aet:2)" 3.8 4.2 "watts of a busy core"
	expect_between "$(watts -m aet:3)" 0 0.2 "watts of an idle core"
	expect_between "$(watts -p aet:$!)" 3.8 4.2 "watts of a busy process"
	kill $!
}

# The emulator has no CDP. pqos takes /proc/cpuinfo's word for it, and goes on to remount.
test_reset_with_cdp_fails_and_changes_nothing()
{
	trap 'umount /proc/cpuinfo; mount-aetfs unload' EXIT
	load
	put GID=0 /etc/intel-aet.conf
	mount-aetfs start
	use / 5
	before=$(reading $R)
	sed '/^flags/s/$/ cdp_l3/' /proc/cpuinfo >/tmp/cpuinfo
	mount --bind /tmp/cpuinfo /proc/cpuinfo

	expect_error 'Could not umount' pqos -I -R l3cdp-on
	expect_between "$(reading $R)" "$before" 1000 'the total'
	pqos -I -R
	mount-aetfs start
	expect_between "$(reading $R)" "$before" 1000 'the total'
}

# tenant: a busy process in the monitor group of that name.
tenant()
{
	start
	mkdir $R/mon_groups/tenant
	taskset -c 2 spin 60 &
	trap 'kill $!' EXIT
	put $! $R/mon_groups/tenant/tasks
}

test_watching_a_process_takes_it_from_its_group()
{
	tenant
	watts -p aet:$!
	expect_match "$(aet doctor)" '^warn +neighbours +pqos has run lately.*-p leaves.*-r removes'
	expect "$(cat $R/mon_groups/tenant/tasks)" '' "the tenant's tasks"
	expect "$(grep ^mon: /proc/$!/cpu_resctrl_groups)" mon: 'its group'
}

test_monitoring_reset_removes_every_monitor_group()
{
	tenant
	watts -r -m aet:3
	[ ! -e $R/mon_groups/tenant ] || fail 'the group is still there'
	expect "$(grep ^mon: /proc/$!/cpu_resctrl_groups)" mon: 'its group'
}

run_tests "$@"
