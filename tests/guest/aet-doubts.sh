# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --icount --timeout 400
# kernels: 6.12
# more-kernels: 7.3
#
# Figures that would look right and are not. Each is flagged, in every view.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

OTHER=$R/mon_groups/other/tasks

# As on Clearwater Forest, no event counts cycles.
start_with_energy_only()
{
	load disable=perf
	mount_resctrl
	mount_aetfs
}

# expect_incomplete ARGUMENT...
expect_incomplete()
{
	expect_status 125 measure --strict "$@"
	expect "$(cell core_energy 1)" incomplete "flags of '$*'"
}

test_a_command_that_changes_group_is_seen_there()
{
	start_with_energy_only
	mkdir $R/mon_groups/other
	expect_incomplete sh -c "echo \$\$ >$OTHER; exec work 5"
	expect_incomplete sh -c "sh -c 'echo \$\$ >$OTHER; exec work 80'; :"
	measure --strict sh -c 'work 80; :'
}

test_a_gap_that_is_never_seen_shows_in_the_cycles()
{
	start
	mkdir $R/mon_groups/other
	expect_incomplete sh -c "sh -c 'echo \$\$ >$OTHER; exec work 25'; :"
}

test_a_process_that_is_taken_from_a_watch()
{
	local pid

	start_with_energy_only
	sleep 1000 &
	pid=$!
	expect_incomplete -p $pid -- sh -c "echo $pid >$R/tasks"
	kill $pid
}

test_survivors_are_flagged_or_awaited()
{
	start
	expect_status 125 measure -r 2 --strict --compare 'work 10' 'work 40 &'
	expect "$(cell difference 1)" incomplete flags
	eventually has_threads 0 work
	measure -r 2 --strict --wait --compare 'work 10' 'work 40 &'
	expect_between "$(cell difference)" 230 300 'percent more'
	expect_tidy
}

test_a_command_that_cannot_run_is_never_the_cheaper()
{
	start
	expect_status 127 aet stat -i --fail-above 5 --compare 'work 1' mistyped
	expect_status 126 aet stat -i --compare 'work 1' /etc/passwd
	expect "$(echo "$OUTPUT" | grep -c less)" 0 comparisons
	expect_tidy
}

test_missing_energy_is_said()
{
	load disable=energy
	mount_resctrl
	mount_aetfs
	measure true
	expect "$(cell core_energy),$(cell core_energy 1)" '<not counted>,unavailable'
	expect_match "$(cat $REPORT)" '^# Energy is missing'
	expect_refusal 'energy is missing' measure --strict true
	expect_refusal 'energy is missing' measure -r 2 --fail-above 5 --compare true true
	expect_match "$(aet export)" '^aet_energy_available 0$'
	measure --strict -e uops_retired true
}

test_a_stopped_clock_is_flagged_in_every_view()
{
	start
	mkdir $R/mon_groups/web
	oobmsm control 1 stopped 1
	eventually sh -c 'aet list groups | grep -q "/web .* stale$"'
	expect_match "$(aet top -n 1 -d 0.1)" ' web +\[stale\]'
	expect "$(aet export | grep -c '^aet_group_flag.*/web.*"stale"')" 1 'flags, of two packages'
	measure --group web -- true
	expect "$(cell core_energy 1)" stale
}

test_the_other_package_is_still_shown()
{
	start
	aet run -g web -- taskset 1 work 9000 &
	eventually has_threads 1 work
	oobmsm control 1 all-ones 1
	expect_match "$(aet top -n 1 -d 0.5)" '^ *(3\.9|4\.0)[0-9] .* web +\[unavailable\] work$'
	expect_match "$(aet list groups)" '^/ .* >=[0-9.]+ +>=[0-9.]+ +unavailable'
	kill $!
	wait
}

test_a_group_of_cpus_is_not_empty()
{
	start
	mkdir $R/mon_groups/cores
	put 2-3 $R/mon_groups/cores/cpus_list
	expect_match "$(aet list groups)" '^/mon_groups/cores .* 2-3$'
	expect_match "$(aet list -j groups)" '"cpus": "2-3"'
	expect_match "$(aet top -n 1 -d 0.1)" ' cores +CPUs 2-3$'
	expect_refusal CPU aet remove cores
}

test_the_textfile_says_that_nothing_counts()
{
	start
	aet export --textfile /tmp/aet.prom
	grep -qx 'aet_up 1' /tmp/aet.prom
	umount $R
	expect_status 125 aet export --textfile /tmp/aet.prom
	expect_match "$(grep -v '^#' /tmp/aet.prom | xargs)" '^aet_up 0 aet_read_timestamp_seconds [0-9]+$'
	expect_near "$(awk 'END { print $2 - '"$(date +%s)"' + 100 }' /tmp/aet.prom)" 100 'its time'
}

run_tests "$@"
