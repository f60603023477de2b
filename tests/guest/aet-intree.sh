# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --with libaet --icount --timeout 400
# kernels:
# more-kernels: intree
#
# aet on Linux's own driver, without our module.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

# Each group then has its RMID in mon_hw_id.
mount_with_rmids()
{
	mount -t resctrl -o debug resctrl $R
}

test_stat_subtracts_what_the_rmid_held()
{
	local next

	mount_with_rmids
	mkdir $R/mon_groups/probe
	next=$(($(cat $R/mon_groups/probe/mon_hw_id) + 1))
	oobmsm add 0 energy 0 $next 0 $((100 * JOULE))
	measure --strict work -t 2 80
	expect_near "$(cell core_energy)" "$(oobmsm joules all $next) - 100" 'by the device' 0.1
	expect_near "$(cell core_energy)" "$WATTS * ($(cell user_time) + $(cell system_time))" \
		'by CPU time'
	expect "$(cell core_energy -1) $(cell uops_retired -1)" 'joules uops' units
	expect_tidy
}

test_attach()
{
	mount_with_rmids
	close_gate
	work -g $GATE -c 1 20 &
	eventually has_threads 2 work
	aet stat -x, -o $REPORT -p $! &
	eventually holds 2
	rmid=$(cat "$(scratch_groups)/mon_hw_id")
	open_gate
	wait
	expect_near "$(cell core_energy)" "$(oobmsm joules all "$rmid")" 'by the device'
	expect_between "$(cell core_energy)" 0.155 0.17 joules
	expect_tidy
}

test_a_count_that_falls_is_no_figure()
{
	mount_with_rmids
	mkdir $R/mon_groups/web
	rmid=$(cat $R/mon_groups/web/mon_hw_id)
	oobmsm add 0 energy 0 "$rmid" 0 $((100 * JOULE))
	measure --per-socket --group web -- oobmsm invalid 0 energy 0 "$rmid" 0
	expect "$(grep '^S0.*core_energy' $REPORT | cut -d , -f 3,6)" '<not counted>,restarted'
	oobmsm valid 0 energy 0 "$rmid" 0
	measure -I 100 --group web -- sh -c "oobmsm invalid 0 energy 0 $rmid 0; usleep 150000
		oobmsm add 0 energy 0 $rmid 0 $((2 * JOULE)); oobmsm valid 0 energy 0 $rmid 0"
	expect "$(cell core_energy | xargs)" '<not counted> 2' 'once it has come back'
}

test_list_top_and_doctor()
{
	mount_with_rmids
	aet run -g web -- work 9000 &
	eventually has_threads 1 work
	expect_match "$(aet top -n 1 -d 0.5)" '^ *(3\.9|4\.0)[0-9] .* web +work$'
	kill $!
	wait
	usleep 5000
	expect_near "$(aet list groups | awk '$1 == "/mon_groups/web" { print $5 }')" \
		"$(oobmsm joules all "$(cat $R/mon_groups/web/mon_hw_id)")" list 0.2
	expect_match "$(aet list events)" '^core_energy +joules +Energy used by the cores'
	expect_status 0 aet doctor --self-test
	expect_match "$OUTPUT" "Linux's own driver serves"
}

test_sections()
{
	mount_with_rmids
	sections +outer 40 +inner 60 -inner -outer @after >$REPORT
	expect_near "$(awk '$1 == "inner" { print $2 }' $REPORT)" "$WATTS * 0.06" inner
	expect_near "$(awk '$1 == "outer" { print $2 }' $REPORT)" "$WATTS * 0.1" outer
	expect "$(awk '{ print $NF }' $REPORT | xargs)" '- - /' 'flags, and the group afterwards'
	measure sections +a 5 -a >/dev/null
	expect "$(cell core_energy 1)" incomplete 'a measurement around them'
	expect_tidy
}

test_aetfs_is_preferred()
{
	start
	expect_match "$(aet doctor)" "mount +aetfs on $R$"
}

test_workloads_are_followed()
{
	local rmid

	mount_with_rmids
	follow
	dwell /web.service
	eventually is_in $! service:web.service
	rmid=$(cat "$R/mon_groups/$(place $! | cut -d : -f 2)/mon_hw_id")
	enter clone $C/web.service work 1000
	expect_near "$(oobmsm joules all "$rmid")" $WATTS 'by the device' 1
	expect_near "$(joules web.service)" $WATTS exported 1
	expect_match "$(aet top -n 1 -d 0.1)" ' web.service +service: sleep$'
}

test_the_recorder_has_short_workloads_and_their_last_counts()
{
	local job

	mount_with_rmids
	follow
	record
	for job in 1 2 3; do
		run_in /$job.scope $job 200
		rmdir $C/$job.scope
	done
	run_in /last.service 0 200
	kill "$DAEMON" && wait "$DAEMON"
	sleep 1
	for job in 1.scope 2.scope 3.scope last.service; do
		expect_near "$(reported core -f $job)" "$WATTS * 0.2e6" $job
	done
}

run_tests "$@"
