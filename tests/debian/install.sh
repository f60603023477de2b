# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The steps of tests/system/install.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

CONFIG=/etc/intel-aet.conf
BOTH="resctrl:$R aetfs:$R"

# as_nobody [OPTION]... COMMAND...
as_nobody()
{
	setpriv --reuid=65534 --regid=65534 "$@"
}

test_install()
{
	DEBIAN_FRONTEND=noninteractive apt-get install -y ./packages/*.deb ||
		fail "$(cat /var/lib/dkms/intel-aet/*/build/make.log)"
	expect_match "$(dkms status)" '^intel-aet/.*: installed$'
	expect "$(mounts)" "$BOTH" mounts
	measures first
	expect_match "$(aet stat -x , -- spin 0.2 2>&1)" '^[0-9.]+,.*,core_energy' 'aet stat'
	expect_error 'Permission denied' as_nobody --clear-groups cat $SNAPSHOT
	as_nobody --groups=intel-aet cat $SNAPSHOT
	expect "$(systemctl is-active aet-export aet-follow aet-record | xargs)" \
		'inactive active active' 'the exporter and the daemons'
	expect_match "$(aet report --since @0)" '^/mon_groups/first +group '
	expect_no_failed_unit
}

# expect_joules TEXT ROW: the figure that follows ROW at the start of a line is a real one.
expect_joules()
{
	expect_between "$(echo "$1" | awk -v row="$2" '$1 == row { print $2 }')" 0.1 1000 "$2 in '$1'"
}

# The manual's, against the installed packages.
test_examples()
{
	local program

	# shellcheck disable=SC2046 # one flag a word
	gcc-12 packages/example.c -o /tmp/shared $(pkg-config --cflags --libs libaet)
	# shellcheck disable=SC2046
	gcc-12 -static packages/example.c -o /tmp/static $(pkg-config --static --cflags --libs libaet)
	for program in /tmp/shared /tmp/static; do
		$program >/tmp/said
		expect_match "$(xargs </tmp/said)" '^job .* in 1 run\(s\).* step .* in 3 run\(s\)'
		expect_joules "$(cat /tmp/said)" step
	done
	expect_joules "$(python3 packages/example.py)" sum
	expect "$(find $R/mon_groups -maxdepth 1 -name 'aet-stat-*')" '' 'groups left behind'
}

test_python_binding()
{
	python3 packages/binding.py
}

test_configuration()
{
	cp $CONFIG /tmp/saved.conf
	printf '\357\273\277mount_point = "/run/my aet" # mine\r\n\r\n\tMode=444\rGID=7' >$CONFIG
	systemctl restart intel-aet
	expect "$(mounts)" "resctrl:$R aetfs:/run/my\\040aet" mounts
	expect "$(stat -c '%a %g' '/run/my aet/info/PERF_PKG_MON/snapshot')" '444 7' 'mode and group'
	expect "$(reading '/run/my aet/mon_groups/first')" 0.000000 'the group that was there'
}

test_bad_configuration()
{
	local start='/usr/libexec/intel-aet/mount-aetfs start'

	printf '\nMODE=0999\n' >$CONFIG
	expect_error 'conf:2: MODE must be octal' sh -c "$start"
	put MOUNT_POINT=here $CONFIG
	expect_error 'conf:1: MOUNT_POINT must be an absolute path' sh -c "$start"
	put GID=nosuch $CONFIG
	expect_error "no group 'nosuch'" sh -c "$start"
	put GROUP=1 $CONFIG
	expect_error 'conf:1: expected MOUNT_POINT' sh -c "$start"
	cp /tmp/saved.conf $CONFIG
}

test_no_device()
{
	expect_no_failed_unit
	expect "$(systemctl is-active intel-aet)" active
	expect "$(mounts)" '' mounts
	[ ! -d $SYS ] || fail 'the module was loaded'
}

# As on a Xeon that has the PCI function but no AET, the module loads and serves nothing.
test_nothing_served()
{
	expect_no_failed_unit
	expect "$(ls $SYS/events)" '' events
	expect "$(mounts)" '' mounts
	rmmod intel_aet
	udevadm trigger --settle --action=add --subsystem-match=pci
	[ -d $SYS ] || fail 'udev did not load the module by its alias'
}

test_new_layout()
{
	install -m 644 packages/0x1234abcd.layout /lib/firmware/intel/aet
	eventually test -e $SNAPSHOT
	measures new
	rm /lib/firmware/intel/aet/0x1234abcd.layout
	expect_no_failed_unit
}

test_reboot()
{
	expect_no_failed_unit
	expect "$(mounts)" "$BOTH" mounts
	measures kept
}

test_purge()
{
	systemctl enable --now aet-export
	apt-get purge -y intel-aet-dkms aet libaet1 libaet-dev python3-aet
	expect "$(mounts)" "resctrl:$R" mounts
	[ -d $R/mon_groups/kept ] || fail 'the group is gone'
	[ ! -d /sys/module/intel_aet ] || fail 'the module is still loaded'
	expect "$(find / /run -xdev \( -name 'aet' -o -name 'aet[-.]*' -o -name '*intel[-_]aet*' \) \
		! -path '/run/systemd/*')" /var/lib/intel-aet 'files left'
	expect "$(stat -c %G /var/lib/intel-aet/history.db)" intel-aet "the history's group"
	expect "$(systemctl list-units --no-legend '*aet*')" '' 'units left'
	expect_no_failed_unit
}

run_tests "$@"
