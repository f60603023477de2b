# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --machine snc --icount --timeout 600
# kernels:
# more-kernels: 6.1
#
# DRAM under sub-NUMA clustering, on a kernel that does not know it.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

# This kernel has no RAPL by TPMI, so the zones are plain files.
test_dram_goes_by_core_energy_and_the_report_says_why()
{
	start
	mount -t tmpfs none /sys/class
	zone intel-rapl:0 package-0 1
	zone intel-rapl:0:0 dram 1
	follow
	dwell /cool
	dwell /hot
	record
	oobmsm cpu 0 2000 3000
	oobmsm cpu 1 6000 1000
	kill -STOP "$RECORDER"
	run_in /cool 0 300
	run_in /hot 1 300
	zone intel-rapl:0:0 dram 101
	kill -CONT "$RECORDER"
	expect_near "$(ratio dram_share /hot /cool)" 3 DRAM 3
	expect_match "$(aet report --since @0)" 'DRAM goes by core energy: .* SNC'
	umount /sys/class
}

run_tests "$@"
