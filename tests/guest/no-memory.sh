# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --machine tiny --icount --timeout 600
# long
# kernels:
# more-kernels: debug
#
# Fail in turn each allocation that is made by the module or on its behalf.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

# Linux dumps its stack, and leaks the name, when it cannot finish making a slab cache.
cache_maker=$(grep -A 1 ' __kmem_cache_create_args$' /proc/kallsyms | cut -d ' ' -f 1 | xargs)

for kind in failslab fail_page_alloc; do
	cd /sys/kernel/debug/$kind || exit
	put N ignore-gfp-wait
	put 0 verbose
	# Only with a module's code on the stack.
	put 0xffffffffa0000000 require-start
	put 0xffffffffff000000 require-end
	put "0x${cache_maker% *}" reject-start
	put "0x${cache_maker#* }" reject-end
done
cd /root || exit
exec 4>&1

test_load()
{
	fail-each load >&4
}

test_mount()
{
	load
	mount_resctrl
	# resctrl may be yet to release the RMIDs of an earlier test.
	eventually mkdir -p $R/A $R/A/mon_groups/x
	fail-each mount >&4
}

test_mkdir()
{
	start
	fail-each mkdir $R/mon_groups/a >&4
	fail-each mkdir $R/A >&4
	expect "$(awk -F '\t' '$3 ~ /control|monitor/ && $6 == "-"' $SNAPSHOT | wc -l)" 1 "live rows"
}

test_read()
{
	start
	fail-each read >&4
}

run_tests "$@"
