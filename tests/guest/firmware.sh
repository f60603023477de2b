# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Bad tables, layout files, and devices that come and go.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

PCI=/sys/bus/pci
LAYOUT=/lib/firmware/intel/aet/0x1234abcd.layout
ASK_USER_SPACE=/proc/sys/kernel/firmware_config/force_sysfs_fallback
# Words of the emulated device's tables
FIRST_REGION_SIZE=0x0
FIRST_REGION_BASE=0x8
ENERGY_GUIDS='0x4 0x14 0x1124'
ENERGY_FEATURE_ID=0x1004
PERF_FEATURE_ID=0x1014
PERF_RMIDS=0x1228
PACKAGE=0x2408

state()
{
	cat "$SYS/regions/$(device_of "$1")-$2/state"
}

log_lines()
{
	dmesg | grep 'intel_aet: ' | grep -v taint
}

# Package 0's first energy region was spoiled: that is refused, and all else works.
expect_only_energy_lost()
{
	start
	expect_match "$(state 0 0)" "$1"
	expect_match "$(log_lines)" "${1#*: }"
	expect "$(reading $R 0) $(reading $SYS/rmids/0 0)" 'Unavailable Unavailable'
	expect_match "$(reading $R 0 c1_res) $(reading $R 1)" '^[0-9]+ [0-9.]+$'
}

test_a_region_past_its_bar()
{
	oobmsm table 0 $FIRST_REGION_BASE 0xff000
	expect_only_energy_lost '^refused: the region \(9240 bytes at 0xff000\) is past the end of BAR 0'
}

test_a_known_guid_with_the_wrong_size()
{
	oobmsm table 0 $FIRST_REGION_SIZE $((2308 << 12 | 2))
	expect_only_energy_lost '^refused: it has 9232 bytes, expected 9240'
}

test_feature_id_200()
{
	oobmsm table 0 $ENERGY_FEATURE_ID 200
	expect_only_energy_lost '^refused: no good feature table'
}

test_other_features_are_listed_and_not_logged()
{
	oobmsm table 0 $PERF_FEATURE_ID 200
	oobmsm table 1 $PERF_FEATURE_ID 4
	for word in 0x24 0x34; do
		oobmsm table 0 $word 0x0f0f0f0f
		oobmsm table 1 $word 0x0f0f0f0f
	done
	start
	expect "$(log_lines)" '' "the log"
	expect "$(xargs -n 1 <$SYS/other_features | sort | xargs)" '0x4 0xc8'
	expect "$(cat "$SYS"/regions/*/state | xargs)" 'active active active active'
}

change_energy_guid()
{
	local word

	for word in $ENERGY_GUIDS; do
		oobmsm table "$1" "$word" 0x1234abcd
	done
}

test_an_unknown_guid()
{
	change_energy_guid 0
	expect_only_energy_lost '^unknown: no layout: intel/aet/0x1234abcd.layout: not in the firmware'
}

test_a_package_that_does_not_exist()
{
	oobmsm table 0 $PACKAGE $((7 << 16))
	start
	expect "$(state 7 0)" 'refused: package 7 does not exist'
	expect_match "$(reading $R 0) $(reading $R 1)" '^Unavailable [0-9.]+$'
	[ ! -e $R/mon_data/mon_PERF_PKG_07 ]
}

test_too_few_rmids_are_off_unless_forced()
{
	oobmsm table 0 $PERF_RMIDS 64
	oobmsm table 1 $PERF_RMIDS 64
	start
	expect "$(cd $R/mon_data/mon_PERF_PKG_00 && echo *)" 'activity core_energy'
	expect "$(log_lines | wc -l)" 1 "lines in the log"
	expect_match "$(log_lines)" 'tracks only 64 RMIDs of 576.*force=perf'
	expect_match "$(state 0 2)" '^off: '
	expect "$(cat $R/info/PERF_PKG_MON/num_rmids)" 576
	umount $R
	rmmod intel_aet

	load force=perf
	mount_aetfs
	expect "$(cat $R/info/PERF_PKG_MON/num_rmids) $(field / flags)" '64 forced'
	expect_match "$(reading $R 0 uops_retired)" '^[0-9]+$'
	expect "$(reading $SYS/rmids/64 0 uops_retired)" Unavailable
	expect_match "$(state 0 2)" '^forced: '
}

test_parameters()
{
	expect_error 'nvalid' load force=perf,power
	expect_match "$(log_lines)" "force= has 'power', expected energy, perf or a GUID"
	load disable=0x26696143
	expect "$(state 0 0)" 'disabled: disable= names it'
	[ ! -e $SYS/events/core_energy ] && [ -e $SYS/events/c1_res ]
}

test_a_function_with_no_per_rmid_regions()
{
	local package word

	for package in 0 1; do
		oobmsm table $package $ENERGY_FEATURE_ID 4
		oobmsm table $package $PERF_FEATURE_ID 5
		for word in 0x4 0x14 0x24 0x34; do
			oobmsm table $package $word 0x0f0f0f0f
		done
	done
	load
	expect_match "$(log_lines | xargs)" '^[^:]*: no Application Energy Telemetry found[a-z ]*$'
	mount_resctrl
	expect_error . mount_aetfs
	expect_match "$(log_lines)" 'cannot mount aetfs: this machine has no Application Energy'
}

# refuses_layout REASON: for what is on standard input.
refuses_layout()
{
	cat >$LAYOUT
	put 1 $SYS/rescan
	expect_match "$(state 0 0)" "^unknown: no layout: intel/aet/0x1234abcd.layout: $1"
}

test_a_layout_file_installed_later()
{
	local head='version 1\r\nGUID 0x1234ABCD\r\nkind energy\r\nrows 576\r\ntimestamp_hz 1000\r\n'

	oobmsm pause
	change_energy_guid 0
	start
	mkdir -p ${LAYOUT%/*} $R/mon_groups/a
	use /mon_groups/a 3 1
	expect "$(reading $R/mon_groups/a 1)" 3.000000
	[ ! -e $R/mon_data/mon_PERF_PKG_00/heat ]

	printf '%b' "${head}event heat joules 99 x\n" | refuses_layout "line 6: fraction bits is '99'"
	printf '%b' "${head}event heat joules 1 x\n" | sed 's/1234/4321/' |
		refuses_layout 'guid is 0x4321abcd, expected 0x1234abcd'
	yes '#' | head -c 65537 | refuses_layout 'larger than 65536 bytes'
	refuses_layout 'empty or unreadable' </dev/null

	printf '%b' "${head}event heat kelvin 1 Warmth\r\nevent core_energy Joules 18 x\r\n" >$LAYOUT
	put 1 $SYS/rescan
	rm $LAYOUT
	expect "$(state 0 0) $(cat $SYS/events/heat/unit)" 'active kelvin'
	oobmsm add 0 energy 0 "$(rmid /mon_groups/a)" 0 5
	oobmsm add 0 energy 1 "$(rmid /mon_groups/a)" 1 $JOULE
	expect "$(reading $R/mon_groups/a 0 heat) $(reading $R/mon_groups/a 0)" '2.5 1.000000'
	expect "$(reading $R/mon_groups/a 1 heat) $(reading $R/mon_groups/a 1)" 'Unavailable 3.000000'
	expect "$(field /mon_groups/a heat) $(reading "$SYS/rmids/$(rmid /mon_groups/a)" 0 heat)" '5 2.5'
	expect "$(cat /sys/bus/event_source/devices/intel_aet/events/heat.scale)" 5e-1
}

# install_layout KIND ROWS EVENT...
install_layout()
{
	mkdir -p ${LAYOUT%/*}
	printf 'version 1\nguid 1234abcd\ntimestamp_hz 1\nkind %s\nrows %s\n' "$1" "$2" >$LAYOUT
	shift 2
	printf 'event %s x\n' "$@" >>$LAYOUT
	put 1 $SYS/rescan
}

test_a_refused_layout_file_is_corrected_with_no_reload()
{
	local energy='core_energy joules 18'

	trap 'rm -f $LAYOUT' EXIT
	oobmsm pause
	change_energy_guid 0
	start
	use / 3 1
	install_layout energy 567 "$energy" 'heat kelvin 9'
	expect_match "$(state 0 0)" '^refused: it has 9240 bytes, expected 9096 .*layout file'
	install_layout perf 576 "$energy" 'haet kelvin 1'
	expect_match "$(state 0 0)" '^refused: it is listed as energy.*layout file'
	install_layout energy 576 'core_energy joules 14' 'heat kelvin 1'
	expect_match "$(state 0 0)" '^refused: core_energy is in joules with 14.*layout file'
	install_layout energy 1152 "$energy"
	expect_match "$(state 0 0)" '^off: '
	expect "$(reading $R 0)" Unavailable

	install_layout energy 576 "$energy" 'heat kelvin 1'
	expect "$(state 0 0) $(state 0 1) $(cat $SYS/events/heat/fraction_bits)" 'active active 1'
	[ ! -e $SYS/events/haet ]
	use / 2 0
	expect "$(reading $R 0) $(reading $R 1)" '2.000000 3.000000'

	install_layout energy 5 "$energy"
	expect "$(state 0 0) $(reading $R 0)" 'active 2.000000' "with the file in use changed"
}

test_readers_do_not_wait_for_the_firmware_loader()
{
	[ -e $ASK_USER_SPACE ] || skip "this kernel's firmware loader never asks user space"
	change_energy_guid 0
	load
	trap 'put 0 $ASK_USER_SPACE; put -1 /sys/class/firmware/intel*/loading; wait' EXIT
	put 1 $ASK_USER_SPACE
	put 1 $SYS/rescan &
	eventually test -e '/sys/class/firmware/intel!aet!0x1234abcd.layout'
	expect "$(timeout -s KILL 10 cat "$SYS"/regions/*/state | grep -cx active)" 6
}

# reads_per_ms FILE WORDS: another user reaches package 0 for that many; root does at every read.
reads_per_ms()
{
	local before ms

	before=$(oobmsm control 0 reads)
	ms=$(su nobody -c "reread 1000 $1")
	expect_between $(($(oobmsm control 0 reads) - before)) 1 $(($2 * (ms + 2))) "reads for $1"
	before=$(oobmsm control 0 reads)
	reread 200 "$1" >/dev/null
	expect_between $(($(oobmsm control 0 reads) - before)) 200 1000000 "root's reads for $1"
}

test_only_root_reaches_a_region_at_every_read()
{
	local file

	start mode=0444
	for file in state data_loss_count data_loss_time last_update_time; do
		reads_per_ms "$SYS/regions/$(device_of 0)-0/$file" 3
	done
	# Two regions, each with its status words and a counter.
	reads_per_ms $R/mon_data/mon_PERF_PKG_00/core_energy 8
}

reads()
{
	expect "$(reading $R "$1")" "$2"
}

test_drivers_and_devices_go_under_readers()
{
	local device reader

	oobmsm pause
	start
	device=$(device_of 0)
	use / 5 0
	use / 1 1
	reads 0 5.000000
	while [ ! -e /tmp/stop ]; do
		cat $R/mon_data/mon_PERF_PKG_0?/core_energy $SNAPSHOT "$SYS"/regions/*/state
	done >/dev/null &
	reader=$!

	for bound in /sys/bus/auxiliary/drivers/pmt_telemetry/intel_vsec.telemetry.*; do
		put "${bound##*/}" "${bound%/*}/unbind"
	done
	reads 0 5.000000
	put "$device" $PCI/drivers/intel_vsec/unbind
	use / 1 0
	reads 0 6.000000
	use / 2 0
	put 1 "$PCI/devices/$device/remove"
	expect_match "$(state 0 0)" '^absent: '
	use / 1 1
	reads 0 Unavailable
	reads 1 2.000000

	put 1 $PCI/rescan
	eventually reads 0 8.000000
	use / 1 0
	reads 0 9.000000
	touch /tmp/stop
	wait $reader
}

test_a_device_given_to_another_driver()
{
	local device

	[ -d $PCI/drivers/pci-stub ] || insmod /lib/modules/pci-stub.ko
	oobmsm pause
	start
	device=$(device_of 0)
	use / 5
	put pci-stub "$PCI/devices/$device/driver_override"
	[ ! -e "$PCI/devices/$device/driver" ] || put "$device" "$PCI/devices/$device/driver/unbind"
	put "$device" $PCI/drivers_probe
	reads 0 Unavailable
	put '' "$PCI/devices/$device/driver_override"
	put "$device" $PCI/drivers/pci-stub/unbind
	eventually reads 0 5.000000
	# Give it back to intel_vsec, as the next test expects to find it.
	put "$device" $PCI/drivers_probe
}

both_served()
{
	expect "$(grep -lx active "$SYS"/regions/*/state | wc -l)" 8
}

test_the_devices_appear_last()
{
	oobmsm pause
	for device in $(grep -lx 0x09a7 "$PCI"/devices/*/device | xargs -n 1 dirname); do
		put 1 "$device/remove"
	done
	mount_resctrl
	mkdir $R/mon_groups/a
	load
	expect_match "$(log_lines | xargs)" '^[^:]*: no Application Energy Telemetry found[a-z ]*$'
	put 1 $PCI/rescan
	eventually both_served
	mount_aetfs
	use /mon_groups/a 2 1
	expect "$(reading $R/mon_groups/a 1) $(reading "$SYS/rmids/$(rmid /mon_groups/a)" 1)" \
		'2.000000 2.000000'
}

run_tests "$@"
