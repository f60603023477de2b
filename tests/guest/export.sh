# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet
# kernels: 6.12
# more-kernels: 7.3
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

ENERGY=aet_core_energy_joules_total

# burn PATH JOULES
burn()
{
	oobmsm add 0 energy 0 "$(rmid "$1")" 0 $(($2 * JOULE))
}

# value REGEX: of the samples that match.
value()
{
	aet export | grep -E "^$1" | awk '{ print $NF }' | xargs
}

# scrape SUM: the series add up to SUM, and none is lower than it ever was.
scrape()
{
	aet export | grep "^$ENERGY" >/tmp/now
	expect "$(awk '{ sum += $2 } END { print sum }' /tmp/now)" "$1" sum
	expect "$(cut -d ' ' -f 1 /tmp/now | sort | uniq -d)" '' 'repeated series'
	cat /tmp/now >>/tmp/history
	expect "$(awk '$2 < high[$1] { print } { high[$1] = $2 }' /tmp/history)" '' 'fell'
}

test_no_series_falls()
{
	oobmsm pause
	start
	mkdir $R/gold $R/mon_groups/a $R/mon_groups/b
	burn / 1
	burn /mon_groups/a 100
	burn /mon_groups/b 10
	scrape 111
	expect "$(value "$ENERGY.group=\"/\",.*package=\"0\"")" 1.000000 "the root's own"

	rmdir $R/mon_groups/a
	mkdir $R/mon_groups/a
	burn /mon_groups/a 20
	scrape 131
	expect "$(value "$ENERGY.group=\"/mon_groups/a\",.*package=\"0\"")" '100.000000 20.000000'

	mv $R/mon_groups/a $R/gold/mon_groups/c
	mv $R/mon_groups/b $R/mon_groups/a
	scrape 131
	rmdir $R/gold
	scrape 131

	umount $R
	mount_aetfs
	burn /mon_groups/a 2
	scrape 2
}

test_health()
{
	oobmsm pause
	start
	mkdir $R/mon_groups/a
	expect "$(value 'aet_(rmids|package_available)')" '1 1 576 2 0'
	oobmsm status 1 energy 0 0 3
	expect "$(value 'aet_region_data_losses_total.*package="1"')" '3 0 0 0'
	expect "$(value 'aet_group_flag.*/a".*package="1",flag="data_loss"')" 1

	oobmsm control 1 all-ones 1
	expect "$(value aet_package_available)" '1 0'
	expect "$(value "$ENERGY.group=\"/.*package=\"1\"")" '' 'samples of an unavailable counter'
	expect "$(value 'aet_region_data_losses_total.*package="1"')" '0 0 0'
	expect "$(value 'aet_region_info.*state="unresponsive"')" 1
}

test_one_pass_over_the_hardware()
{
	local once

	start
	mkdir $R/mon_groups/a $R/mon_groups/b $R/mon_groups/c $R/mon_groups/d
	oobmsm control 0 reads 0
	cat $SNAPSHOT >/dev/null
	once=$(oobmsm control 0 reads)
	oobmsm control 0 reads 0
	aet export >/dev/null
	# The regions' health costs a few more.
	expect_between "$(oobmsm control 0 reads)" "$once" $((once * 3 / 2)) 'region reads'
}

test_server_follows_the_mount()
{
	local get='wget -q -O - http://127.0.0.1:9788/metrics'

	ip link set lo up
	aet export --listen --cache 0 &
	eventually sh -c "netstat -ltn | grep ' 127.0.0.1:9788 '"
	expect_error 503 sh -c "$get"
	start
	expect_match "$($get)" '^aet_rmids 576$'
	umount $R
	expect_error 503 sh -c "$get"
	kill $!
	wait $!
}

uops()
{
	aet export --workload-events uops_retired |
		awk '/^aet_workload_uops_retired_total.*workload="web.service".*turn=/ { print $2 }'
}

has_more_uops()
{
	[ "$(uops)" -gt "$1" ] 2>/dev/null
}

test_followed_workloads_have_events_by_name_when_asked()
{
	local pid

	start
	follow
	mkdir -p $C/system.slice/web.service
	enter write $C/system.slice/web.service work 60000 &
	pid=$!
	eventually has_more_uops 0
	eventually has_more_uops "$(uops)"
	kill $pid
	expect "$(aet export | grep -E 'aet-w-|^aet_workload_uops')" '' 'series that nobody asked for'
	expect_match "$(aet export)" "^$ENERGY.group=./mon_groups/.followed"
}

run_tests "$@"
