# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
# guest: --with aet --with terminal --timeout 400
# kernels: 6.12
# more-kernels:
# needs: tmux
#
# aet top, and aet stat, in a real terminal.
# shellcheck source=tests/rootfs/aet.sh
. /aet.sh

export LANG=C.UTF-8

# in_terminal COMMAND-LINE: in 100 columns and 12 lines.
in_terminal()
{
	tmux new-session -d -x 100 -y 12 "trap : INT; $1; echo status \$?; sleep 1000"
	trap 'tmux capture-pane -p; tmux kill-server' EXIT
}

shows()
{
	tmux capture-pane -p | grep -Eq -- "$1"
}

lacks()
{
	! shows "$1"
}

# line_is NUMBER REGEX
line_is()
{
	tmux capture-pane -p | sed -n "$1p" | grep -Eq -- "$2"
}

test_batch_rows_are_sorted_named_and_add_up()
{
	local busy light

	start
	seq 40 | sed "s|^|$R/mon_groups/idle-|" | xargs mkdir
	aet run -g busy -- taskset 1 spin 100 &
	busy=$!
	aet run -g light -- sh -c 'sleep 100; :' &
	light=$!
	eventually has_threads 1 spin
	eventually has_threads 1 sleep
	aet top -n 1 -d 0.5 --per-socket >$REPORT
	kill $busy $light "$(pidof sleep)"
	expect "$(wc -l <$REPORT)" 45 lines
	expect_match "$(cat $REPORT)" '^ *([0-9.]+) +\1 +0\.00 +[0-9.]+% +[0-9.]+ +busy +spin$'
	expect_match "$(cat $REPORT)" ' light +sh, sleep \(2 tasks\)$'
	expect_match "$(cat $REPORT)" ' \(ungrouped\)'
	expect "$(awk 'NR > 3 && $1 > above; { above = $1 }' $REPORT)" '' 'rows out of order'
	expect_near "$(awk 'NR > 2 { sum += $1 } END { print sum }' $REPORT)" \
		"$(awk 'NR == 1 { print $2 }' $REPORT)" 'sum of the rows' 0.5
	expect_tidy
}

test_screen()
{
	start
	oobmsm pause
	seq 20 | sed "s|^|$R/mon_groups/g|" | xargs mkdir "$R/mon_groups/a$(printf '\033')[2Jé"
	in_terminal 'aet top -d 0.5'
	eventually shows 'WATTS +SHARE +ENERGY +HISTORY +WORKLOAD +RUNNING'
	shows 'core energy only'
	shows 'rows 1-7 of 22'
	shows ' a\\033\[2Jé$'

	use /mon_groups/g9 50 1
	tmux send-keys s
	eventually line_is 5 ' 50\.0 J .*█▁* +g9$'
	tmux send-keys s r
	eventually line_is 5 ' g20$'
	tmux send-keys End
	eventually shows 'sort \(name\).*rows 16-22 of 22'
	tmux send-keys p
	eventually shows 'WATTS +S0 +S1 +SHARE'

	tmux resize-window -x 60 -y 30
	eventually shows 'WATTS +S0 +S1 +SHARE +ENERGY +WORKLOAD'
	line_is 26 '\(ungrouped\)'
	tmux resize-window -x 5 -y 2
	tmux resize-window -x 100 -y 12
	eventually shows HISTORY

	oobmsm control 1 lossy 1
	eventually line_is 3 '^Package 1 is losing data'
	oobmsm control 1 lossy 0
	oobmsm control 0 all-ones 1
	eventually line_is 3 '^Package 0 gives no counts'
	line_is 5 '^ +0\.00 +- +0\.00 +- .*\[unavailable\]$'

	tmux send-keys q
	eventually shows '^status 0'
	lacks WATTS
}

test_stat_shows_progress_and_reports_after_one_ctrl_c()
{
	# With no --icount, a busy host can hold up a waking vCPU, which shows as missing cycles.
	load disable=perf
	mount_resctrl
	mount_aetfs
	in_terminal "aet stat -e core_energy -r 99 sh -c 'trap \"echo caught\" INT
		[ ! -e /tmp/again ] || { echo waiting; sleep 100; sleep 0.2; }; : >/tmp/again' >/tmp/said"
	eventually shows '^Run 2 of 99 \[[0-9.]+ m?J\]'
	eventually has_threads 1 sleep
	tmux send-keys C-c
	eventually shows '^status 130'
	expect "$(xargs </tmp/said)" 'waiting caught' 'what the command said'
	expect_match "$(tmux capture-pane -p -e -S -20)" "$(printf '\033')\[1m.*J +core_energy"
	expect_tidy
}

run_tests "$@"
