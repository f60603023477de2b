# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with cadvisor --machine small --parallel --timeout 300
# kernels:
# more-kernels: 6.12
#
# cAdvisor reports the caches' statistics with aetfs mounted over resctrl.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

# has_entries COUNT: of cache occupancy, for the whole machine.
has_entries()
{
	[ "$(wget -qO- http://127.0.0.1:8080/metrics |
		grep -c '^container_llc_occupancy_bytes{id="/"')" = "$1" ]
}

test_cache_statistics()
{
	start
	ip link set lo up
	cadvisor -logtostderr -listen_ip 127.0.0.1 -disable_metrics disk,diskIO,network \
		-docker unix:///tmp/none -containerd /tmp/none &
	trap 'kill $!' EXIT
	eventually wget -qO /dev/null http://127.0.0.1:8080/healthz
	# Two caches, and two packages' zeros.
	eventually has_entries 4
}

run_tests "$@"
