# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with selftests --machine small --timeout 900
# kernels:
# more-kernels: 6.12
#
# Linux's resctrl selftests come to the same verdicts through aetfs as without it. The
# emulator has no cache or memory controller to measure, so not all of them can pass.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

verdicts()
{
	grep -E '^(ok|not ok|Bail|# (Pass|Fail): (Write|Read|Check kernel|Check resctrl))' "$1"
}

test_the_verdicts_are_the_same()
{
	resctrl_tests >/tmp/without 2>&1 || true
	load
	resctrl_tests-aetfs >/tmp/with 2>&1 || true
	grep -E '^(not )?ok' /tmp/with | sed 's/^/# /' >&4
	expect_match "$(grep '^ok' /tmp/with | grep -v SKIP)" . "tests that passed"
	expect "$(grep -c 'aetfs is mounted' /tmp/with)" "$(grep -c '^# Starting' /tmp/with)" mounts
	expect "$(verdicts /tmp/with)" "$(verdicts /tmp/without)"
}

exec 4>&1
run_tests "$@"
