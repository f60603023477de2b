# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
#
# Shared by the scripts that boot a guest, in place of lib.sh.
# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

cmdline='console=ttyS0 loglevel=5 panic=-1 oops=panic mitigations=off cryptomgr.notests'
cmdline+=' no_timer_check tsc=reliable pty.legacy_count=0 random.trust_cpu=on'

COMPLAINTS='WARNING:|BUG:|UBSAN:|Oops|Call Trace|Kernel panic|INFO: (task|rcu)|kmemleak: .* new'

# machine_options NAME-OR-FILE: QEMU's options for a hardware description, one a line.
machine_options()
{
	local file=$TOP/tests/machines/$1

	[[ $1 != */* ]] || file=$1
	[[ -f $file ]] || die "no machine '$1'; see tests/machines"
	printf '%s\n' -L /usr/share/seabios -L /usr/share/qemu -M q35 -nodefaults -display none
	# Without it, a guest spins for seconds to make its first random byte.
	printf '%s\n' -global x86_64-cpu.rdrand=on
	awk '{ sub(/#.*/, ""); gsub(/\r/, ""); for (i = 1; i <= NF; i++) print $i }' "$file"
}

# exit_as_guest KERNEL-LOG QEMU-STATUS TIME-LIMIT
exit_as_guest()
{
	local result

	! grep -a -m 1 -B 5 -A 90 -E "$COMPLAINTS" "$1" >&2 || die "the guest's kernel complained"
	if (($2 == 0)) && result=$(grep -ao 'guest result: [0-9]*' "$1"); then
		exit "${result##* }"
	fi
	tail "$1" >&2
	(($2 != 124)) || die "the guest was still running after $3 s"
	(($2 == 0)) || die "QEMU ended with status $2"
	die "the guest stopped without a result"
}
