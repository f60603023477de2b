# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --machine snc --icount --timeout 600
# kernels:
# more-kernels: 6.12 6.1 7.3
#
# A server with sub-NUMA clustering. Linux knows that on this CPU from 6.11, and 6.1 does not.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

# One of each node.
CPUS='0 4 8 12 16 20'
case $(uname -r) in
6.1.*) RMIDS=576 ;;
*) RMIDS=192 ;;
esac

need_snc()
{
	[ $RMIDS = 192 ] || skip 'this kernel does not know SNC'
}

test_aetfs_counts_every_node_and_keeps_their_folders()
{
	local cpu group=$R/mon_groups/a

	start
	expect "$(cat /sys/devices/system/cpu/possible /sys/devices/system/node/has_cpu | xargs)" \
		'0-251 0-5' 'CPUs and nodes'
	expect "$(cat $R/info/L3_MON/num_rmids)" $RMIDS RMIDs
	mkdir $group
	for cpu in $CPUS; do
		oobmsm cpu "$cpu" $((1000 + 250 * cpu)) 0
		taskset -c "$cpu" sh -c "echo 0 >$group/tasks; exec work 100"
	done
	usleep 10000
	expect_near "$(reading $group 0)" '(1 + 2 + 3) * 0.1' 'package 0' 5
	expect_near "$(reading $group 1)" '(4 + 5 + 6) * 0.1' 'package 1' 5
	expect "$(cd $group && find mon_data/mon_L3_* | sort)" \
		"$(cd $LOWER/mon_groups/a && find mon_data/mon_L3_* | sort)" "the caches' files"
	[ $RMIDS = 192 ] || return 0
	expect_near "$(cat $group/mon_data/mon_L3_01/mon_sub_L3_04/mbm_total_bytes)" 1e8 'node 4' 5
	expect_near "$(cat $group/mon_data/mon_L3_01/mbm_total_bytes)" 3e8 'its cache' 5
}

test_the_daemons_bill_a_workload_on_each_node()
{
	local cpu

	[ ! -e /lib/modules/intel_rapl_tpmi.ko ] || load_rapl
	oobmsm pause
	start
	follow
	record
	charge yes
	for cpu in $CPUS; do
		dwell "/on-$cpu"
		oobmsm cpu "$cpu" $((1000 + 250 * cpu)) 0
		run_in "/on-$cpu" "$cpu" 250
	done
	expect_device_count
	for cpu in $CPUS; do
		expect_near "$(reported core -f "/on-$cpu")" "(1000 + 250 * $cpu) * 250" "CPU $cpu" 5
	done
}

test_doctor_tests_each_node()
{
	start
	expect_status 0 aet doctor --self-test
	expect "$(echo "$OUTPUT" | sed -n 's/^ok *self-test *CPU \([0-9]*\) drew [34].*/\1/p' | xargs)" \
		"$CPUS" 'CPUs that passed'
	expect_match "$OUTPUT" "^ok +RMIDs +$((RMIDS - 1)) of $RMIDS "
	if [ $RMIDS = 192 ]; then
		expect_match "$OUTPUT" '^ok +SNC +on'
	else
		expect_match "$OUTPUT" '^warn +SNC +on, but this kernel does not know'
	fi
}

test_the_self_test_catches_counting_by_the_physical_rmid()
{
	need_snc
	start
	oobmsm control 0 physical-rows 1
	oobmsm control 1 physical-rows 1
	expect_status 1 aet doctor --self-test
	expect "$(echo "$OUTPUT" | awk '/^FAIL +self-test.*by the physical RMID/ { print $4 ":" $19 - $11 }' |
		xargs)" '4:192 8:384 16:192 20:384' 'CPUs, and how far off their RMIDs are'
}

test_doctor_counts_the_rmids_in_limbo()
{
	local first

	need_snc
	start
	grep -q tracefs /proc/mounts || mount -t tracefs tracefs /sys/kernel/tracing
	seq 180 | sed "s|^|$R/mon_groups/|" | xargs mkdir
	first=$(rmid /mon_groups/1)
	# One is held by two nodes, one by the last node alone, and one by none.
	oobmsm occupy 0 "$first" 1000000
	oobmsm occupy 1 $((first + 192)) 1000000
	oobmsm occupy 1 $(($(rmid /mon_groups/2) + 384)) 1000000
	rmdir $R/mon_groups/1 $R/mon_groups/2 $R/mon_groups/3
	expect_status 0 aet doctor
	expect_match "$OUTPUT" '^warn +RMIDs +12 of 192 '
	expect_match "$OUTPUT" '^warn +limbo +2 RMID.*max_threshold_occupancy'
	seq 201 212 | sed "s|^|$R/mon_groups/|" | xargs mkdir
	expect_error busy mkdir $R/mon_groups/one-more
	expect_status 1 aet doctor
	expect_match "$OUTPUT" '^FAIL +RMIDs +0 of 192 '
	oobmsm reset
	expect_status 0 aet doctor
	expect_match "$OUTPUT" '^ok +limbo +no RMID'
	mkdir $R/mon_groups/one-more
	# Unmounting would leave the RMIDs in limbo, for the next test.
	rmdir $R/mon_groups/*
	sleep 2
}

run_tests "$@"
