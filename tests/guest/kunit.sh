# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with kunit --machine no-aet --append log_buf_len=2M --append mem=512M
# kernels: kunit
# more-kernels: debug rt-debug
#
# Run the KUnit suites, and pass on each case's result.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

expect "$(grep -l kunit_test_suites /root/*.ko)" /root/intel-aet-kunit.ko "modules with KUnit"
insmod /root/intel-aet-kunit.ko && rmmod intel_aet || exit

dmesg | sed 's/^\[[^]]*\] //' | awk '
	/^    # Subtest: / { suite = $3 }
	/^    1\.\./ { planned += substr($1, 4) }
	/^    (not )?ok [0-9]+ / {
		print (/not ok/ ? "not ok" : /# SKIP/ ? "skip" : "ok") " - " suite ": " $NF
		ran++
	}
	/^        not ok|FAILED|Expected|lacks| == / { print "# " $0 }
	END { exit !ran || ran != planned }'
