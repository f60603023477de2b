# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/system/push. Its argument is the database's port.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

PORT=$1

has_pushed()
{
	[ "$(systemctl show --value -p ExecMainExitTimestampMonotonic aet-push)" != 0 ]
}

# As the manual says.
test_the_timer_pushes()
{
	udevadm settle
	ip address add 10.0.2.15/24 dev eth0
	ip link set eth0 up
	dpkg -i aet_*.deb
	usr/sbin/aet-load load root/intel-aet.ko
	eventually aet record --now
	systemd-run -q --wait --unit load /test/usr/bin/work 500
	aet record --now
	echo '10.0.2.2:*:fleet1:srv1:srv1-secret' | install -m 600 /dev/stdin /etc/intel-aet.pgpass
	install -D -m 644 ca.crt /root/.postgresql/root.crt
	install -D -m 644 /dev/stdin /etc/systemd/system/aet-push.service.d/uri.conf <<-END
		[Service]
		Environment=URI=postgresql://srv1@10.0.2.2:$PORT/fleet1?sslmode=verify-full
	END
	systemctl daemon-reload
	systemctl enable --now aet-push.timer
	date -s '20 minutes'
	eventually has_pushed
	expect "$(systemctl show --value -p Result aet-push)" success "$(journalctl -u aet-push -o cat)"
}

run_tests the_timer_pushes
