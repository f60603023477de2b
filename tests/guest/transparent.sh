# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with debian-tools --machine small --icount
# kernels: 6.12
# more-kernels: 6.1 7.3 intree 7.2 rt
#
# resctrl behaves the same through aetfs as without it, also when it is full.
# shellcheck source=tests/rootfs/lib.sh
. /lib.sh

# observe FILE USER SET-UP: on a fresh resctrl.
observe()
{
	sh -c "cd $R && $3"
	su "$2" -c "cd $R && operate" >"$1"
	mkdir $R/F $R/F/mon_groups/f
	su "$2" -c "/usr/bin/find $R -name '*PERF_PKG*' -prune -o -printf '%p %y %m %u\n'" >>"$1"
	# On Linux 6.1 the root's mode outlasts the mount, and the next one's directories copy it.
	chmod 555 $R
}

# compare USER SET-UP
compare()
{
	mount -t resctrl resctrl $R
	observe /tmp/without "$@"
	umount $R

	start
	observe /tmp/with "$@"
	expect_between "$(wc -l </tmp/with)" 400 2000 "lines of output"
	diff /tmp/without /tmp/with
}

test_as_root()
{
	compare root true
}

test_as_a_user_with_no_rights()
{
	compare nobody 'mkdir A B A/mon_groups/x mon_groups/y mon_groups/z'
}

test_as_a_user_who_may_make_groups()
{
	compare nobody 'chmod 777 . mon_groups'
}

test_listing_what_is_added()
{
	start
	expect "$(/usr/bin/find $R/mon_data $R/info -path '*PERF_PKG*' -type f | wc -l)" $((2 * 9 + 3))
}

# resctrl takes a second to release RMIDs, which passes at once with --icount.
test_as_many_groups_fit_every_time()
{
	start
	expect "$(churn fill 20 | uniq -c | xargs)" '20 47'
	# Unmounting would leave the RMIDs in resctrl's limbo, for the next test.
	sleep 3
}

run_tests "$@"
