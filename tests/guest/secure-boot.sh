# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --secure-boot --with signed --with aet --machine small --timeout 400
# kernels:
# more-kernels: 6.12
#
# Secure Boot, and the lockdown that Debian's kernel takes from it. Lockdown cannot be
# lifted, so these steps have an order.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

LOCKDOWN=/sys/kernel/security/lockdown

# Lockdown shuts the device's back door.
oobmsm()
{
	:
}

load()
{
	insmod /root/signed.ko
}

# A new workload gets its own group and its joules.
expect_following()
{
	follow 2>/tmp/said
	mkdir -p $C/system.slice/busy.service
	enter write $C/system.slice/busy.service spin 1000 &
	eventually is_in $! service:busy.service
	sleep 1
	expect_between "$(joules busy.service)" 1 1000 joules
}

test_an_unsigned_module_is_refused_and_doctor_says_how_to_enrol()
{
	expect_match "$(dmesg)" 'Secure boot enabled'
	expect_match "$(cat $LOCKDOWN)" '\[integrity\]'
	expect_error 'Key was rejected' insmod /root/intel-aet.ko
	expect_status 1 aet doctor
	expect_match "$OUTPUT" '^FAIL  module .*only signed modules.*mokutil --import'
}

test_a_module_signed_with_an_enrolled_key_serves_the_daemon()
{
	start
	expect_status 0 aet doctor --self-test --report
	expect_match "$OUTPUT" '^words 0 '
	expect_following
	expect "$(cat /tmp/said)" '' complaints
}

test_the_daemon_does_without_tracing_under_full_lockdown()
{
	put confidentiality $LOCKDOWN
	start
	expect_following
	expect_match "$(cat /tmp/said)" 'cannot use the kernel.s tracepoints.*lockdown'
}

mount -t securityfs securityfs /sys/kernel/security
run_tests an_unsigned_module_is_refused_and_doctor_says_how_to_enrol \
	a_module_signed_with_an_enrolled_key_serves_the_daemon \
	the_daemon_does_without_tracing_under_full_lockdown
