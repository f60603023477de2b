# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --machine small --append rdt=!mbmtotal,!mbmlocal
#
# resctrl's workers can outlive their L3 domain (see troubleshooting.md), so none may
# be pending: bandwidth monitoring is off, and no group is ever removed in this guest.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

test_a_package_goes_offline_and_comes_back()
{
	oobmsm pause
	start
	use / 3 1
	[ -d $R/mon_data/mon_L3_01 ]
	put 0 /sys/devices/system/cpu/cpu2/online
	put 0 /sys/devices/system/cpu/cpu3/online
	[ ! -e $R/mon_data/mon_L3_01 ] || fail "mon_L3_01 outlived its CPUs"
	expect "$(reading $R 1)" 3.000000
	put 1 /sys/devices/system/cpu/cpu2/online
	put 1 /sys/devices/system/cpu/cpu3/online
	use / 1 1
	expect "$(reading $R 1)" 4.000000
	cat $R/mon_data/mon_L3_01/llc_occupancy
}

run_tests "$@"
