# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --with libaet --machine small --icount
# kernels: 6.12
# more-kernels: 6.1 7.3
#
# The binary snapshot, and readers that choose their events and groups.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

G=$R/mon_groups

# reads COMMAND...: how often it reads package 0's regions.
reads()
{
	oobmsm control 0 reads 0
	"$@" >/dev/null 2>&1
	oobmsm control 0 reads
}

# reads_for_each_group COMMAND...: what one more group adds to those.
reads_for_each_group()
{
	local few

	# For the RMIDs of earlier tests to become free.
	sleep 3
	few=$(reads "$@")
	seq 40 | sed "s|^|$G/|" | xargs mkdir
	echo $((($(reads "$@") - few + 20) / 40))
}

test_it_says_what_the_text_says()
{
	oobmsm pause
	start
	mkdir $R/A "$R/A/mon_groups/a b" $G/gone $G/held $G/lender $G/aet-stat-1-1@lender
	use /A 1
	use '/A/mon_groups/a\040b' 2 1
	use /mon_groups/gone 3
	use /mon_groups/held 4
	use /mon_groups/aet-stat-1-1@lender 5
	oobmsm add 1 perf 1 "$(rmid /A)" 6 77
	oobmsm invalid 0 energy 0 "$(rmid /mon_groups/held)" 0
	oobmsm control 1 all-ones 1
	rmdir $G/gone
	awk -F '\t' '$1 ~ /^[1-9]/ && $6 == "-" { joules[$9] += $10 / 262144 }
		END { for (path in joules) printf "%s %.6f\n", path, joules[path] }' \
		$R/info/PERF_PKG_MON/snapshot | sed 's/\\040/ /' | sort >/tmp/from-text
	aet list groups --csv --no-header -o path,own_joules |
		awk -F , '{ printf "%s %.6f\n", $1, $2 }' | sort | diff /tmp/from-text -
	expect "$(wc -l </tmp/from-text)" 6 groups
	expect_match "$(aet export)" 'joules_total.group="/mon_groups/lender".*"0". 5.0'
	expect_match "$(aet export)" 'group="/mon_groups/held".*flag="held"'
}

# Two frames of two aggregators.
test_top_reads_only_energy()
{
	start
	expect "$(reads_for_each_group aet top -b -n 1 -d 0.1)" 4
}

test_stat_reads_only_its_own_group()
{
	start
	expect "$(reads_for_each_group aet stat true)" 0
}

test_a_section_reads_only_its_own_group()
{
	start
	expect "$(reads_for_each_group sections +a -a)" 0
}

run_tests "$@"
