# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # inner shells expand these
# guest: --with neighbours --parallel --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3 7.2 rt
#
# Other programs that use resctrl: what worked for them still does, and they cannot mislead us.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

G=$R/mon_groups

# What a sandboxed resource manager does. Only the first "cat" should fail.
MANAGE="set -e; ! cat /etc/passwd || exit 9; cd $R; ls . info mon_groups; cat schemata; mkdir A
	echo L3:0=ff >A/schemata; echo 0 >A/tasks; grep -x \$\$ A/tasks; rmdir A
	cat mon_data/mon_L3_00/llc_occupancy"

test_under_landlock()
{
	mount_resctrl
	landlocked $R "$MANAGE"
	load
	mount_aetfs
	landlocked $R "$MANAGE; cat mon_data/mon_PERF_PKG_00/core_energy"
	expect_error 'Permission denied' landlocked $R/info "cat $R/schemata"
	expect_error 'Permission denied' landlocked $R/info "mkdir $R/A"
}

# confined PROFILE COMMAND
confined()
{
	sh -c 'echo "exec $1" >/proc/self/attr/apparmor/exec && exec sh -c "$2"' sh "$@"
}

test_under_apparmor()
{
	[ -d /sys/module/apparmor ] || skip 'this kernel has no AppArmor'
	mount -t securityfs securityfs /sys/kernel/security
	apparmor_parser --quiet --skip-cache --replace <<-END
		profile manager { capability, /{,usr/}bin/* rix, $R/{,**} rw, }
		profile viewer { capability, /{,usr/}bin/* rix, $R/{,**} r, }
	END
	mount_resctrl
	confined manager "$MANAGE"
	load
	mount_aetfs
	confined manager "$MANAGE; cat mon_data/mon_PERF_PKG_00/core_energy"
	confined viewer "cat $R/schemata"
	expect_error 'Permission denied' confined viewer "echo 0 >$R/tasks"
}

test_a_write_is_checked_as_the_writer()
{
	start
	mkdir $R/A
	chmod 666 $R/A/tasks
	expect_error 'not permitted' su nobody -c "echo 1 >$R/A/tasks"
	su nobody -c "echo 0 >$R/A/tasks"
}

test_locks_and_attributes_are_resctrls()
{
	start
	locks $LOWER/schemata $LOWER/schemata
	locks $R/schemata $LOWER/schemata
	locks $LOWER/schemata $R/schemata
	locks $R/schemata $R/schemata
	expect "$(cat /proc/locks)" ''
}

# runc_stats: of a container in the control group "box".
runc_stats()
{
	runc events --stats box | sed 's/.*"intel_rdt"//'
}

test_runc_reports_cache_statistics()
{
	local without with

	[ -e /proc/sys/kernel/unprivileged_bpf_disabled ] || skip 'runc needs a kernel with BPF'
	mkdir -p /tmp/box/rootfs/bin
	cp /bin/busybox /tmp/box/rootfs/bin/sleep
	cat >/tmp/box/config.json <<-END
		{ "ociVersion": "1.0.2", "root": { "path": "rootfs" },
		  "process": { "cwd": "/", "args": [ "/bin/sleep", "300" ] },
		  "mounts": [ { "destination": "/proc", "type": "proc", "source": "proc" } ],
		  "linux": { "namespaces": [ { "type": "mount" }, { "type": "pid" } ],
		             "intelRdt": { "l3CacheSchema": "L3:0=ff" } } }
	END
	start
	runc run --no-pivot --detach --bundle /tmp/box box
	with=$(runc_stats)
	expect_match "$(reading $R/box)" '^[0-9]+\.[0-9]{6}$'
	umount $R
	without=$(runc_stats)
	mount_aetfs
	runc delete --force box
	[ ! -d $R/box ]
	expect "$(echo "$without" | grep -o llc_occupancy | wc -l)" 2 'entries of caches'
	# Each package adds an entry of zeros after those.
	expect "$with" "$(echo "$without" | sed -E 's/(,\{[^{]*\})\]/\1\1\1]/g')"
}

test_cache_events_read_zero_and_are_not_listed()
{
	start
	for event in llc_occupancy mbm_total_bytes mbm_local_bytes; do
		expect "$(su nobody -c "cat $R/mon_data/mon_PERF_PKG_01/$event")" 0 $event
	done
	expect "$(find $R/mon_data/mon_PERF_PKG_01 -name 'llc_*' -o -name 'mbm_*')" ''
}

# make_groups DIRECTORY COUNT: fails while resctrl is yet to release earlier groups' RMIDs.
make_groups()
{
	seq "$2" | sed "s|^|$1/g|" | xargs mkdir -p
}

# Every live group's path, RMID and flags.
rmids()
{
	awk -F '\t' '$3 ~ /control|monitor/ && $6 == "-" && $7 == 0 { print $9, $4, $8 }' $SNAPSHOT |
		sort
}

expect_same_rmids_after_remount()
{
	rmids >/tmp/before
	umount $R
	mount_aetfs
	rmids | diff /tmp/before -
}

# expect_true_rmids PID: they are as an undisturbed mount finds them, once PID is ended.
expect_true_rmids()
{
	kill "$1"
	wait
	expect_same_rmids_after_remount
}

test_groups_made_while_every_task_is_herded()
{
	start
	mkdir $R/target
	herd $LOWER $LOWER/target &
	eventually make_groups $G 500
	expect_true_rmids $!
}

# A control group's tasks file lists those of its monitor groups too.
test_groups_found_while_every_task_is_herded()
{
	load
	mount_resctrl
	mkdir $R/A $R/A/mon_groups/target
	eventually make_groups $R/A/mon_groups 300
	herd $LOWER/A $LOWER/A/mon_groups/target &
	mount_aetfs
	# The herd's worst timing comes in spells, which one mount may miss.
	for _ in $(seq 20); do
		expect_same_rmids_after_remount
	done
	expect_true_rmids $!
}

test_the_mount_point_is_removed_from_another_namespace()
{
	local inside

	load
	mkdir /mnt/doomed
	unshare -m sh -c 'mount -t resctrl resctrl /mnt/doomed &&
		mount -t aetfs /mnt/doomed /mnt/doomed && exec sleep 300' &
	inside=$!
	eventually grep -q aetfs /proc/$inside/mounts
	rmdir /mnt/doomed
	kill $inside
	wait
	eventually rmmod intel_aet
	eventually mount -t resctrl resctrl $R
}

test_an_unbindable_source()
{
	load
	mount -t resctrl resctrl $R
	mount --make-unbindable $R
	mount_aetfs
	mkdir $G/a
	expect "$(reading $G/a)" 0.000000
}

# As "pqos -R" does: unmount what is on top, and mount resctrl with new options.
test_a_second_mount_keeps_totals_through_a_failed_remount()
{
	load
	mount -t resctrl resctrl $R
	mount_aetfs
	mkdir -p /mnt/second $G/a
	# Spelt so that busybox does not unmount it too, by its source.
	mount -t aetfs $R/. /mnt/second
	use /mon_groups/a 3
	umount $R
	expect_error busy mount -t resctrl resctrl $R
	# It could not be mounted again.
	expect_error busy umount $R
	mount_aetfs
	umount /mnt/second
	expect "$(reading $G/a)" 3.000000
}

run_tests "$@"
