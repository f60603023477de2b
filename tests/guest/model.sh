# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --timeout 600
# kernels: 6.12
# more-kernels: 6.1 7.3 intree 7.2 rt rt-debug
#
# Usage: model.sh [OPERATIONS [SEED]]
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

OPERATIONS=${1:-5000}
SEED=${2:-1}

test_random_operations_agree_with_the_model()
{
	oobmsm pause
	model scramble "$SEED"
	start
	model "$OPERATIONS" "$SEED" >&4
}

exec 4>&1
run_tests
