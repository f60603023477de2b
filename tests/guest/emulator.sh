# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --parallel
# alone
# kernels:
# more-kernels: 6.12
#
# What the other tests rely on QEMU and run_tests for.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

# Without our patch this ends in "Oops: int3", and so does the odd boot.
test_the_kernel_can_patch_code_that_other_cpus_run()
{
	for _ in 1 2 3; do
		sh -c 'while usleep 100; do :; done' &
	done
	for state in $(seq 200); do
		put $((state % 2)) /proc/sys/kernel/sched_schedstats
		expect "$(cat /proc/sys/kernel/sched_schedstats)" $((state % 2))
	done
}

test_cmpxchg16b_changes_only_the_zero_flag()
{
	expect "$(cmpxchg)" 0 'other flags changed'
}

# A guest that measures it is far out if the host stalls meanwhile.
test_the_kernel_is_told_the_rate_of_the_tsc()
{
	expect_match "$(grep -m 1 ^flags /proc/cpuinfo)" ' tsc_known_freq( |$)'
	expect_match "$(grep -m 1 '^cpu MHz' /proc/cpuinfo)" ': 2000\.000$'
}

# Whichever of the next two runs second would find the other's.
leave_a_program()
{
	expect "$(pidof sleep)" '' 'left by an earlier test'
	sleep 1000 &
	eventually pidof sleep
}

test_no_program_outlives_its_test()
{
	leave_a_program
}

test_no_program_outlives_its_test_in_the_other_order()
{
	leave_a_program
}

run_tests "$@"
