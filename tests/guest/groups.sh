# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # inner shells expand these
# guest: --with debian-tools
#
# Living with resctrl: mounts, names, permissions and lifetimes.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

G=$R/mon_groups
ENERGY=mon_data/mon_PERF_PKG_00/core_energy

as_nobody()
{
	su nobody -c "$*"
}

test_groups_that_were_there_before_the_module()
{
	oobmsm pause
	mount_resctrl
	mkdir $R/A $R/A/mon_groups/x $G/y $G/tasks $G/mon_data
	oobmsm set 0 energy 0 2 0 $((100 * JOULE))
	load
	mount_aetfs
	for group in /A /A/mon_groups/x /mon_groups/y /mon_groups/tasks /mon_groups/mon_data; do
		expect "$(reading $R$group) $(field $group flags)" '0.000000 -' $group
		use $group 1
		expect "$(reading $R$group)" 1.000000 $group
	done
	expect "$(ls $G/mon_data)" "$(ls $LOWER/mon_groups/mon_data)"
	umount $R
	[ -d $R/A/mon_groups/x ]
}

test_files_are_there_at_once_and_we_never_run_in_a_group()
{
	start
	churn at-once 1000
}

test_the_view_follows_changes_underneath()
{
	oobmsm pause
	start
	mkdir $LOWER/mon_groups/a
	use /mon_groups/a 5
	expect "$(reading $G/a)" 5.000000
	rmdir $LOWER/mon_groups/a
	[ ! -e $G/a ]
	mkdir $LOWER/mon_groups/a
	expect "$(reading $G/a)" 0.000000
	use /mon_groups/a 1
	expect "$(reading $G/a)" 1.000000
	rmdir $LOWER/mon_groups/a
	mkdir $LOWER/mon_groups/a
	expect "$(reading $G/a)" 0.000000
}

test_the_view_follows_a_rename_underneath()
{
	oobmsm pause
	start
	need_rename
	mkdir $R/B $LOWER/mon_groups/a
	use /mon_groups/a 5
	cd $G/a
	mv $LOWER/mon_groups/a $LOWER/B/mon_groups/a
	expect_error 'No such file' rmdir $G/a
	mkdir $LOWER/mon_groups/a
	expect "$(reading $G/a) $(reading $R/B/mon_groups/a) $(reading .)" \
		'0.000000 5.000000 5.000000'
	mv $LOWER/B/mon_groups/a $LOWER/B/mon_groups/b
	[ ! -e $R/B/mon_groups/a ]
	rmdir $R/B/mon_groups/b
	[ ! -e $LOWER/B/mon_groups/b ]
}

test_a_group_moved_underneath_can_be_moved_again_unseen()
{
	start
	need_rename
	mkdir $R/B $G/a
	exec 3<$G/a/$ENERGY
	mv $LOWER/mon_groups/a $LOWER/B/mon_groups/b
	# Not mv, which would look at the group first.
	churn rename $R/B/mon_groups/b $G/c
	reading $G/c
}

test_a_file_held_open_across_rmdir_unmount_and_rmmod()
{
	start
	mkdir $G/a
	exec 3<$G/a/$ENERGY 4<$G/a/tasks 5<$R/$ENERGY
	rmdir $G/a
	expect_error 'No such device' cat <&3
	expect_error 'No such device' dd <&4
	umount -l $R
	expect_error 'temporarily unavailable|in use' rmmod intel_aet
	expect_match "$(cat <&5)" '^[0-9]+\.[0-9]{6}$'
	exec 3<&- 4<&- 5<&-
	rmmod intel_aet
}

test_a_virus_scanner()
{
	[ -d /proc/sys/fs/fanotify ] || skip 'this kernel has no fanotify'
	start
	expect_error 'Invalid argument' scanner $R/tasks true
	# While it ponders an open, fsnotify has a hold on our mark, and so on the module.
	scanner $LOWER/tasks "umount $R & sleep 1; ! grep ' aetfs ' /proc/mounts && ! rmmod intel_aet"
	eventually rmmod intel_aet
}

test_in_a_container()
{
	oobmsm pause
	start
	mkdir -p $G/a /mnt/bind
	use /mon_groups/a 2
	cat >/tmp/inside <<-'END'
		. /lib.sh
		set -e
		mount --bind $R /mnt/bind
		cd /mnt/bind/mon_groups
		expect "$(reading a)" 2.000000
		mkdir b
		put 1 b/tasks
		read -r first <b/tasks
		expect "$$ $first" '1 1'
		use /mon_groups/b 1
		expect "$(reading b)" 1.000000
		mount -o remount,bind,ro /mnt/bind
		expect_error 'Read-only' mkdir c
		expect_error 'Read-only' put 1 a/tasks
		expect_error 'Read-only' rmdir a
		expect "$(reading a)" 2.000000
	END
	unshare -m -p -f sh /tmp/inside
	expect_error 'ermission|not permitted' unshare -U -r -m mount -t aetfs $R /mnt/bind
	expect_error 'ermission|not permitted' unshare -U -r -m mount -t aetfs -o mode=7 $R /mnt/bind
	expect "$(dmesg | grep -c 'cannot mount')" 0 'lines that it put in the log'
}

test_last_cmd_status_is_left_alone()
{
	local status

	start
	mkdir $G/a
	expect_error 'Invalid argument' put L3:0=nonsense $R/schemata
	status=$(cat $LOWER/info/last_cmd_status)
	expect_match "$status" 'nonsense'
	cat $R/$ENERGY $G/a/$ENERGY $SNAPSHOT >/dev/null
	expect "$(cat $R/info/last_cmd_status)" "$status"
}

test_who_may_read()
{
	local option

	start
	mkdir $G/old
	for file in $G/old/$ENERGY $SNAPSHOT $SYS/rmids/0/$ENERGY; do
		expect_error 'Permission denied' as_nobody cat "$file"
	done
	as_nobody cat $R/info/PERF_PKG_MON/mon_features
	expect_error 'Permission denied' as_nobody "echo 1 >$G/old/tasks"
	chmod 666 $G/old/tasks
	expect_error 'not permitted' as_nobody "echo 1 >$G/old/tasks"

	for option in mode=0444 gid=65534; do
		umount $R
		mount_aetfs $option
		expect_match "$(grep ' aetfs ' /proc/mounts)" ",$option "
		mkdir $G/$option
		as_nobody cat $G/old/$ENERGY $G/$option/$ENERGY $SNAPSHOT >/dev/null
		expect_error 'Permission denied' as_nobody cat $SYS/rmids/0/$ENERGY
	done
	umount $R
	mount_aetfs gid=65533
	expect_error 'Permission denied' as_nobody cat $SNAPSHOT
}

test_a_group_that_its_maker_cannot_enter_is_measured()
{
	start
	chmod 777 $G
	as_nobody "umask 777; mkdir $G/closed"
	expect "$(reading $G/closed) $(field /mon_groups/closed flags)" '0.000000 -'
}

test_any_name_stays_text()
{
	local name escaped

	oobmsm pause
	start
	for escaped in 'a\040b' 'x"y\134z' '=1+1' 'tab\011' '\033[2J' '\377\376' \
		"$(printf '%0255d' 0)"; do
		# shellcheck disable=SC2059 # it holds the escapes
		name=$(printf "$escaped")
		mkdir "$R/$name" "$R/$name/mon_groups/$name"
		use "/$escaped/mon_groups/$escaped" 1
		expect "$(reading "$R/$name") $(reading "$R/$name/mon_groups/$name")" '1.000000 1.000000'
	done
	expect "$(tr -d '\t\n!-~' <$SNAPSHOT | wc -c)" 0 "bytes that are not plain text"
}

test_a_newline_in_a_name_stays_text()
{
	start
	need_rename
	mkdir $G/a
	mv $G/a "$G/$(printf 'a\nb')"
	expect "$(field '/mon_groups/a\012b' core_energy)" 0
}

test_modes_and_locks_are_resctrls()
{
	start
	as_nobody cat $R/schemata
	chmod 600 $LOWER/schemata
	expect "$(stat -c %a $R/schemata)" 600
	expect_error 'Permission denied' as_nobody cat $R/schemata

	exec 3<$R
	flock -x 3
	! flock -n $LOWER true || fail "the lock does not exclude a locker underneath"
	exec 3<&-
	flock -n $LOWER true
	! flock -x $LOWER flock -n $R true || fail "a lock underneath does not exclude us"
	flock -s $LOWER flock -s -n $R true
}

# refuses REASON MOUNT-ARGUMENT...
refuses()
{
	local reason="$1"

	shift
	dmesg -c >/dev/null
	expect_error . mount -t aetfs "$@"
	expect_match "$(dmesg)" "$reason"
}

test_a_bad_mount_says_why()
{
	load
	refuses 'is not the root of a resctrl mount' $R $R
	mount_resctrl
	refuses 'is not the root of a resctrl mount' $R/info $R
	refuses "no directory 'aetfs'" aetfs $R
	refuses 'expected only read bits' -o mode=0644 $R $R
	refuses "Unknown parameter 'cooked'" -o cooked $R $R
	mount -o remount,bind,ro $LOWER
	refuses 'resctrl is read-only' $LOWER $R
	mount_aetfs
	refuses 'remount cannot change options' -o remount,raw $R $R
	mount -o remount,ro $R
	expect_error 'Read-only' mkdir $R/A
}

test_a_second_mount_may_name_the_covered_place()
{
	start
	mkdir -p /mnt/second $G/a
	mount -t aetfs -o mode=0444 $R /mnt/second
	as_nobody cat /mnt/second/mon_groups/a/$ENERGY
	umount /mnt/second
}

test_load_and_unload_undo_only_their_own_steps()
{
	aet-load load /root/intel-aet.ko
	aet-load load /root/intel-aet.ko
	expect "$(grep -c " $R " /proc/mounts)" 2
	reading $R
	aet-load unload
	expect "$(grep -c " $R " /proc/mounts) $(grep -c intel_aet /proc/modules)" '0 0'

	mount -t resctrl resctrl $R
	aet-load load /root/intel-aet.ko disable=perf
	[ ! -e $SYS/events/c1_res ]
	aet-load unload
	umount $R

	aet-load load /root/intel-aet.ko
	mkdir $G/kept
	expect_match "$(aet-load unload 2>&1)" 'stays mounted'
	[ -d $G/kept ]
	umount $R

	expect_error 'no region is served' aet-load load /root/intel-aet.ko disable=energy,perf
	expect "$(grep -c " $R " /proc/mounts) $(grep -c intel_aet /proc/modules)" '0 0'
}

run_tests "$@"
