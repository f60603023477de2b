# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/stat.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh
set -e

# median COMMAND...: the nanoseconds of five runs.
median()
{
	for _ in 1 2 3 4 5; do
		timed "$@" 2>&1
	done | sort -n | sed -n '3s/ .*//p'
}

start
added=$(($(median aet stat -o /dev/null true) - $(median true)))
awk "BEGIN { printf \"aet stat adds %.1f emulated ms to a command (target: 14)\n\", $added / 1e6 }"
expect_between $added 1 14000000 nanoseconds
