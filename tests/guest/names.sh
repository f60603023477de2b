# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --icount --machine small --timeout 200
# kernels: 6.12
#
# The runtimes' names reach a listing through the daemon. tests/unit/runtime.c has the detail.
# shellcheck source=tests/rootfs/history.sh
. /history.sh

ID=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
POD=1f2e3d4c_aaaa_4bbb_8ccc_0123456789ab
POD_UID=1f2e3d4c-aaaa-4bbb-8ccc-0123456789ab

# write FILE TEXT
write()
{
	mkdir -p "${1%/*}"
	echo "$2" >"$1"
}

# lists COLUMNS LINE
lists()
{
	aet list workloads --csv -o "$1" | grep -qFx "$2"
}

# named CGROUP KIND:NAME [COLUMNS LINE]
named()
{
	dwell "$1"
	eventually is_in $! "$2"
	[ $# = 2 ] || eventually lists "$3" "$4"
}

test_proxmoxs_guests_have_their_own_rows()
{
	write /etc/pve/nodes/n1/lxc/301.conf 'hostname: web'
	write /etc/pve/nodes/n1/qemu-server/310.conf 'name: mail'
	start
	follow
	named /lxc/301/ns/system.slice/httpd.service container:web name,guest web,301
	named /qemu.slice/310.scope vm:mail name,guest,cpus mail,310,1
	rm -r /etc/pve
}

test_a_pod_is_named_by_kubelet_whatever_its_runtime()
{
	write "/var/log/containers/oven_bakery_heat-$ID.log" ''
	start
	follow
	named "/kubepods/pod$POD_UID/$ID" container:bakery/oven/heat namespace,pod bakery,oven
	rm -r /var/log/containers
}

test_containerds_form_with_colons_is_a_container()
{
	start
	follow
	named "/containerd.service/kubepods-pod$POD.slice:cri-containerd:$ID" container:0123456789ab
}

test_containers_are_named_wherever_their_files_are()
{
	write /etc/containers/storage.conf 'graphroot = "/srv/store"'
	write /srv/store/vfs-containers/containers.json "[{\"id\": \"$ID\", \"names\": [\"db\"]}]"
	write /srv/docker/containers/$ID/config.v2.json '{"Name": "/web"}'
	write /tmp/dockerd "$(printf '#!/bin/sh\nsleep 1000')"
	chmod +x /tmp/dockerd
	start
	mkdir $C/daemon
	enter write $C/daemon /tmp/dockerd --data-root /srv/docker &
	eventually grep -qx dockerd /proc/$!/comm
	follow
	named /machine.slice/libpod-$ID.scope container:db name,runtime db,podman
	named /system.slice/docker-$ID.scope container:web name,runtime web,docker
	rm -r /etc/containers /srv
}

test_namesakes_of_two_runtimes_are_billed_apart()
{
	write /var/lib/containers/storage/overlay-containers/containers.json \
		"[{\"id\": \"$ID\", \"names\": [\"web\"]}]"
	write /var/lib/docker/containers/$ID/config.v2.json '{"Name": "/web"}'
	start
	follow
	record
	named /machine.slice/libpod-$ID.scope container:web
	named /system.slice/docker-$ID.scope container:web
	rm -r /var/lib/containers /var/lib/docker
	run_in /machine.slice/libpod-$ID.scope 0 100
	run_in /system.slice/docker-$ID.scope 0 200
	expect "$(aet report --since @0 --csv | grep -c '^web,')" 2 'rows in the report'
	expect_near "$(reported core -f web --runtime podman)" 0.4e6 "podman's" 3
}

test_a_printed_name_selects_its_workload()
{
	local printed='sync@east\134x2dwing.service'

	start
	follow
	record
	named '/sync@east\x2dwing.service' "service:$printed"
	run_in '/sync@east\x2dwing.service' 0 100
	expect_near "$(reported core -f "$printed")" 0.4e6 'in a report' 3
	expect "$(aet top -n 1 -d 0.1 -f "$printed" | grep -cF "$printed")" 1 'rows of top'
	measure --workload "$printed" -- usleep 10000
}

test_top_gives_programs_the_names()
{
	start
	follow
	named /web.service service:web.service
	expect_match "$(aet top -n 1 -d 0.1 -x, -f web.service)" ',web\.service,'
}

test_parts_are_one_workload_and_a_long_name_does_no_harm()
{
	local long

	start
	follow
	long=/kubepods/pod$(printf %0600d 0)
	named "$long" "cgroup:$long"
	named /s.slice/sshd@1-10.0.0.1:22-10.0.0.2:4000.service service:sshd@.service
	dwell /s.slice/sshd@2-10.0.0.1:22-10.0.0.3:4000.service
	named /last cgroup:/last
	expect "$(aet list workloads --csv | grep -c sshd)" 1 'rows of the connections'
	expect "$(aet list workloads --csv | grep -c '10\.0\.0')" 0 "rows with a peer's address"
}

test_a_limit_that_is_set_after_the_start_is_the_size()
{
	start
	grep -qw cpu $C/cgroup.controllers || skip 'this kernel has no CPU controller'
	follow
	put +cpu $C/cgroup.subtree_control
	write /var/lib/docker/containers/$ID/config.v2.json '{"Name": "/web"}'
	named /docker-$ID.scope container:web name,cpus web,
	put '200000 100000' $C/docker-$ID.scope/cpu.max
	eventually lists name,cpus web,2
	rm -r /var/lib/docker
}

test_a_group_of_resctrl_mons_is_billed_as_its_pod()
{
	start
	follow
	mkdir -p /run/aet-pods /var/log/pods/shop_cart_$POD_UID $R/mon_groups/$POD_UID
	printf namespace=shop,pod=cart,controller=Job/x >/run/aet-pods/$POD_UID
	dwell /kubepods/pod$POD_UID/$ID
	put $! $R/mon_groups/$POD_UID/tasks
	record
	charge no
	use /mon_groups/$POD_UID 5
	expect_match "$(aet report --since @0 --by namespace,pod,controller --csv 2>/dev/null)" \
		'^shop,cart,Job/x,5\.0'
	rm -r /var/log/pods /run/aet-pods
}

run_tests "$@"
