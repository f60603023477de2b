# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# How history-1.db was made: by the release 2b1045e, in its own tree, with
#
#   scripts/run-guest --with aet --with power-meter --icount --machine metered --timeout 900 \
#           make-history.sh | base64 -d | gunzip >history-1.db
#
# The clock is stepped from day to day, until the oldest rows have been summed into days and
# the middle ones into hours. The zone is Central Europe's, and both its changes are in the file.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

export TZ=CET-1CEST,M3.5.0,M10.5.0/3
ID=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
POD=/kubepods/pod11111111-2222-3333-4444-555555555555
JOB=/system.slice/slurmstepd.scope/job_4711

# at TIME
at()
{
	aet record --now
	date -s "$1" >/dev/null
	sleep 1
	aet record --now
}

all_work()
{
	run_in /system.slice/web.service 0 300
	run_in /system.slice/db.service 2 200
	run_in /docker/$ID 1 150
	run_in $POD/$ID 3 120
	run_in /user.slice/user-1000.slice 0 90
	enter write $C$JOB su alice -c '/usr/bin/work 250'
	aet run --group 'by hand, "é"' -- work 50
	sleep 70
	run_in /system.slice/web.service 2 100
}

make_history()
{
	local day module bundle=/run/containerd/io.containerd.runtime.v2.task/k8s.io/$ID

	echo alice:x:1000:1000::/:/bin/sh >>/etc/passwd
	mkdir -p /var/lib/docker/containers/$ID $bundle "/var/log/pods/shop_cart_${POD##*/pod}" $C$JOB
	put '{"Name": "/cache"}' /var/lib/docker/containers/$ID/config.v2.json
	put '{"annotations": {"io.kubernetes.cri.container-name": "api"}}' $bundle/config.json
	date -s '2026-03-28 23:59:00' >/dev/null
	load_rapl
	for module in ipmi_msghandler acpi_ipmi acpi_power_meter; do
		[ ! -e /lib/modules/$module.ko ] || insmod /lib/modules/$module.ko
	done
	start
	follow
	record
	enter write $C$JOB su alice -c 'sleep 100000' &
	all_work
	at '2026-03-29 14:10:00'
	all_work
	for day in $(seq 184); do
		at "@$((1774821600 + day * 86400 + 36000))"
		[ $((day % 30)) != 0 ] || run_in /system.slice/web.service 0 40
	done
	at '2026-10-25 02:59:00'
	all_work
	at '2026-10-31 23:59:00'
	all_work
	at '2026-11-02 09:14:00'
	all_work

	stop_recording
	run_in /system.slice/db.service 2 400
	sleep 200
	record

	umount $R
	sleep 30
	mount_aetfs
	kill -HUP "$DAEMON"
	sleep 2
	oobmsm status 0 energy 0 0 3
	all_work
	aet record --now
	stop_recording
	[ ! -s $HISTORY-wal ] || fail 'the log has not been emptied'
	cp $HISTORY /tmp/history.db
}

(set -e; make_history) >/tmp/said 2>&1
[ -e /tmp/history.db ] || fail "$(cat /tmp/said)"
gzip </tmp/history.db | base64
