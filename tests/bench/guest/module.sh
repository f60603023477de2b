# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Usage: module.sh GROUPS [all|crowd|threads]
#
# Print lines of "NAME INSTRUCTIONS READS" for the in-tree driver and then for us.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh
set -e

FILE=mon_groups/group1/mon_data/mon_PERF_PKG_00/core_energy

# KiB of slab that cannot be reclaimed. The radix trees count as reclaimable, but hold sysfs's ids.
slab()
{
	for _ in 1 2; do
		put 2 /proc/sys/vm/drop_caches
		sleep 5
	done
	awk '$1 == "SUnreclaim:" { kib += $2 } $1 == "radix_tree_node" { kib += $3 * $4 / 1024 }
	     END { print int(kib) }' /proc/meminfo /proc/slabinfo
}

# KiB of vmalloc. The pool that all modules' code comes from is left out: it grows by 2 MiB.
vmalloc()
{
	awk '!/execmem/ && sub(/.* pages=/, "") { pages += $1 } END { print 4 * pages }' \
		/proc/vmallocinfo
}

measure_background()
{
	echo "$1-switch $(cost switch $R/mon_groups/group1)"
	echo "$1-idle $(cost idle)"
}

# measure_reads PREFIX: of Linux's driver, or of ours if that is mounted.
measure_reads()
{
	echo "$1-file $(cost file $R/$FILE)"
	echo "$1-pread $(cost pread $R/$FILE)"
	echo "$1-root $(cost file $R/mon_data/mon_PERF_PKG_00/core_energy)"
	if [ -e $SNAPSHOT ]; then
		echo "$1-text $(cost file $SNAPSHOT)"
		echo "$1-all $(cost binary $SNAPSHOT)"
		echo "$1-energy $(cost energy $SNAPSHOT)"
	elif [ "$ALL" ]; then
		echo "$1-all $(cost tree $R '*')"
		echo "$1-energy $(cost tree $R core_energy)"
	fi
}

# read_cost NANOSECONDS
read_cost()
{
	oobmsm control 0 read-ns "$1"
	oobmsm control 1 read-ns "$1"
}

# measure WHO
measure()
{
	measure_reads "$1"
	if [ "$ALL" ]; then
		read_cost 1000
		measure_reads "$1-slow"
		read_cost 0
	fi
	measure_background "$1"
	# Free twenty RMIDs for this, and let resctrl release them before and after.
	seq 2 22 | sed "s|^|$R/mon_groups/group|" | xargs rmdir
	sleep 3
	echo "$1-mkdir $(cost mkdir 20)"
	sleep 3
	cost groups "$GROUPS_WANTED"
}

# With RMIDs free for 200 passing groups, which resctrl takes seconds to release.
measure_crowd()
{
	seq 2 202 | sed "s|^|$R/mon_groups/group|" | xargs rmdir
	sleep 3
	echo "ours-churn $(cost mkdir 200)"
	sleep 3
	echo "ours-pass $(cost binary $SNAPSHOT)"
	echo "ours-crowd $(cost crowd 200 $SNAPSHOT)"
	# Removed groups stay listed, so a pass has grown meanwhile.
	echo "ours-later-pass $(cost binary $SNAPSHOT)"
	# The emulator runs CPUs by turns, so work for another CPU would wait for a reader's turn.
	for cpu in /sys/devices/system/cpu/cpu[1-9]; do
		put 0 "$cpu/online"
	done
	sleep 3
	echo "ours-delay $(cost delay 200 $SNAPSHOT)"
	sleep 3
}

GROUPS_WANTED=$1 ALL=
[ "${2:-}" != all ] || ALL=yes
taskset -p 1 $$ >/dev/null
mount_resctrl
cost groups "$GROUPS_WANTED"
cost fill
measure intree

mount -t tmpfs tmpfs $R
mkdir -p $R/${FILE%/*}
cat $LOWER/$FILE >$R/$FILE
echo "tmpfs-file $(cost file $R/$FILE)"
umount $R

slab=$(slab) vmalloc=$(vmalloc)
load
mount_aetfs
echo "ours-slab $(($(slab) - slab)) 0"
echo "ours-vmalloc $(($(vmalloc) - vmalloc)) 0"
echo "ours-code $(($(cat /sys/module/intel_aet/coresize) / 1024)) 0"
cost fill
measure ours
[ "${2:-}" != crowd ] || measure_crowd
if [ "${2:-}" = threads ]; then
	echo "ours-few-threads $(threads cost 2000)"
	echo "ours-threads $(threads cost 20000)"
fi

# These two vary by themselves, so take them again without us.
umount $R
rmmod intel_aet
measure_background again
