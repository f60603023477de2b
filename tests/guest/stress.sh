# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --machine one-cache --parallel --timeout 400
# long
# kernels: 6.12
# more-kernels: debug 6.1 7.3 7.2 rt rt-debug
#
# Usage: stress.sh [SECONDS [SEED]]
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

SECONDS_TO_RUN=${1:-60}
SEED=${2:-1}

test_everything_at_once()
{
	mount_resctrl
	expect "$(echo $R/mon_data/mon_L3_*)" $R/mon_data/mon_L3_00
	stress "$SECONDS_TO_RUN" "$SEED" >&4
	put 1 /sys/bus/pci/rescan
}

exec 4>&1
run_tests
