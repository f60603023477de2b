# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --timeout 400
# kernels: 6.12
# more-kernels: 6.1 7.3 debug
#
# Work that runs in another group for a while stays on its own group's bill.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

# A shell line by which a measured command uses $1 joules.
SPEND='. /lib.sh; use "$(sed -n "s|^mon:|/mon_groups/|p" /proc/$$/cpu_resctrl_groups)" $1'

start_with_web()
{
	oobmsm pause
	start "${1:-}"
	mkdir $R/mon_groups/web
	use /mon_groups/web 1
}

# Each group's joules, as Prometheus gets them.
bills()
{
	aet export | awk -F '"' '/^aet_core_energy_joules_total/ { sub(/} /, "", $7); sum[$2] += $7 }
		END { for (group in sum) print group "=" sum[group] }' | sort | xargs
}

# Removed groups are folded early once there are over 1,024.
fold_removed_groups()
{
	seq 210 | sed "s|^|$R/mon_groups/passing-|" >/tmp/passing
	for _ in 1 2 3 4 5; do
		eventually sh -c 'xargs mkdir -p </tmp/passing'
		xargs rmdir </tmp/passing
	done
}

lasting_bills()
{
	bills | xargs -n 1 | grep -v passing- | xargs
}

test_measuring_adds_no_series()
{
	local before

	start_with_web
	before=$(aet export | cut -d ' ' -f 1)
	for _ in 1 2 3 4 5; do
		measure sh -c "$SPEND" - 2
	done
	expect "$(aet export | cut -d ' ' -f 1)" "$before" series
	expect "$(bills)" '(removed)=0 /=10 /mon_groups/web=1'
}

test_a_tenant_is_billed_for_what_is_borrowed()
{
	start_with_web
	aet run -g web sleep 1000 &
	eventually has_threads 1 sleep
	measure --steal -p $! -- sh -c ". /aet.sh; use /mon_groups/\$(basename \$(scratch_groups)) 2"
	kill $!
	aet run -g web aet stat --steal aet stat --steal sh -c "$SPEND" - 4 2>/dev/null
	expect "$(bills)" '(removed)=0 /=0 /mon_groups/web=7'
	fold_removed_groups
	expect "$(grep -c aet-stat- $SNAPSHOT)" 0 'rows of the temporary groups'
	expect "$(lasting_bills)" '(removed)=0 /=0 /mon_groups/web=7' 'once those are folded'
}

test_a_tenant_cannot_leave_its_bill_or_run_up_anothers()
{
	start_with_web gid=65534
	mkdir $R/mon_groups/victim
	chgrp 65534 $R/mon_groups
	chmod 1775 $R/mon_groups
	aet run -g web su nobody -c "cd $R/mon_groups && mkdir mine aet-stat-1-1@victim"
	as_nobody "mkdir $R/mon_groups/free"
	use /mon_groups/mine 2
	use /mon_groups/aet-stat-1-1@victim 4
	use /mon_groups/free 8
	expect "$(bills)" '(removed)=0 /=0 /mon_groups/free=8 /mon_groups/victim=0 /mon_groups/web=7'

	# The lender stays listed while it has a borrower.
	rmdir $R/mon_groups/web $R/mon_groups/victim $R/mon_groups/free $R/mon_groups/aet-stat-*
	fold_removed_groups
	use /mon_groups/mine 16
	expect "$(lasting_bills)" '(removed)=8 /=0 /mon_groups/web=23'
	rmdir $R/mon_groups/mine
	fold_removed_groups
	fold_removed_groups
	expect "$(lasting_bills)" '(removed)=31 /=0'
}

run_tests "$@"
