# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with python --icount --timeout 600
# kernels: 6.12
# more-kernels:
#
# The Python binding. Python is slow to start here, so one program has all the cases.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

prepare()
{
	mkdir -p /dev/shm
	chmod 1777 /dev/shm
	cp /root/*.py /tmp
}

test_coroutines_generators_and_pools()
{
	start
	prepare
	python3 /tmp/handover.py
	expect_tidy
}

test_the_same_without_root()
{
	start gid=65534
	prepare
	chgrp 65534 $R/mon_groups
	chmod 1775 $R/mon_groups
	as_nobody 'python3 /tmp/handover.py generator overlapping_blocks pool_of_threads'
	expect_tidy
}

run_tests "$@"
