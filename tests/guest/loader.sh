# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --machine small
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# mount-aetfs and intel-aet.conf, under busybox.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

CONFIG=/etc/intel-aet.conf

# serve [SETTING]...
serve()
{
	printf '%s\n' GID=0 "$@" >$CONFIG
	mount-aetfs start
}

# A server whose group "a" has used 5 J.
begin()
{
	trap 'rm -rf $CONFIG; mount-aetfs unload' EXIT
	oobmsm pause
	load
	serve
	mkdir $R/mon_groups/a
	use /mon_groups/a 5
}

# expect_served PLACE MODE GID
expect_served()
{
	expect "$(grep -c ' aetfs ' /proc/mounts)" 1 'mounts of aetfs'
	expect "$(stat -c '%a %g' "$1/info/PERF_PKG_MON/snapshot")" "$2 $3" 'mode and group'
	expect "$(reading "$1/mon_groups/a")" 5.000000 'the total'
}

test_new_settings_keep_the_totals()
{
	begin
	serve MODE=0444
	expect_served $R 444 0
	expect_match "$(serve 'MOUNT_POINT=/run/my aet/' 2>&1)" 'ProtectKernelTunables= does not cover'
	expect_served '/run/my aet' 440 0
	ln -s /sys/fs /tmp/fs
	serve MOUNT_POINT=/tmp/fs/resctrl/ GID=nogroup
	expect_served $R 440 65534
}

test_gid_is_decimal()
{
	begin
	serve GID=0100
	expect_served $R 440 100
	serve GID=09
	expect_served $R 440 9
}

test_settings_as_editors_save_them()
{
	begin
	printf '\357\273\277mount_point = "/run/aet" # mine\r\n\r\n\tMode=444\rGID=7' >$CONFIG
	mount-aetfs start
	expect_served /run/aet 444 7
}

test_wrong_settings_change_nothing()
{
	begin
	ln -s $R/mon_groups /tmp/groups
	expect_error 'conf:2: MODE must be octal' serve MODE=0999
	expect_error 'conf:2: expected MOUNT_POINT' serve GROUP=1
	expect_error "no group 'nosuch'" serve GID=nosuch
	expect_error 'too large' serve GID=4294967296
	expect_error 'quotation mark' serve 'CONTEXT=a",mode=0444,context="b'
	expect_error 'mount' serve CONTEXT=no-such-label
	expect_error 'conf:2: MOUNT_POINT must be an absolute path' serve MOUNT_POINT=here
	for place in $R/aet $R/info /sys/fs/../fs//resctrl/aet/ /tmp/groups/aet; do
		expect_error 'inside resctrl' serve "MOUNT_POINT=$place"
	done
	expect_error 'does not exist' serve MOUNT_POINT=/run/nosuch/../..$R/aet
	for place in // /sys/fs /run /run/intel-aet /etc; do
		expect_error 'would hide' serve MOUNT_POINT=$place
	done
	expect_error 'to be a directory' serve MOUNT_POINT=/etc/group/aet
	printf '\377\376G\0I\0D\0=\0' >$CONFIG
	expect_error 'save it as UTF-8' mount-aetfs start
	rm $CONFIG
	ln -s nosuch $CONFIG
	expect_error 'not a file' mount-aetfs start
	rm $CONFIG
	mkdir $CONFIG
	expect_error 'not a file' mount-aetfs start
	expect_served $R 440 0
	expect "$(find $R -name tasks | wc -l)" 2 groups
}

test_place_inside_resctrl_is_refused_before_it_is_mounted()
{
	trap 'mount-aetfs unload' EXIT
	load
	expect_error 'inside resctrl' serve MOUNT_POINT=$R/aet
}

test_starts_again_after_another_has_unmounted_it()
{
	begin
	umount -l $R
	mount-aetfs start
	expect_served $R 440 0
	expect_error busy umount $R
}

test_unload_leaves_nothing()
{
	load
	serve
	mount-aetfs unload
	expect "$(grep -c resctrl /proc/mounts) $(grep -c intel_aet /proc/modules)" '0 0'
	[ ! -e /run/intel-aet ]
}

test_make_unload_leaves_the_service_alone()
{
	begin
	aet-load load /root/intel-aet.ko
	aet-load unload
	expect_served $R 440 0
}

run_tests "$@"
