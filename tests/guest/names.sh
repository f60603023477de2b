# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# guest: --with aet --icount --machine small --timeout 200
# kernels: 6.12
#
# The runtimes' names reach a listing through the daemon. tests/unit/runtime.c has the detail.
# shellcheck source=tests/rootfs/follow.sh
. /follow.sh

ID=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
POD=1f2e3d4c_aaaa_4bbb_8ccc_0123456789ab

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

# named CGROUP COLUMNS LINE
named()
{
	dwell "$1"
	eventually lists "$2" "$3"
}

test_guests_and_containers_are_named_wherever_their_files_are()
{
	write /etc/pve/nodes/n1/lxc/301.conf 'hostname: web'
	write /etc/pve/nodes/n1/qemu-server/310.conf 'name: mail'
	write "/var/log/containers/oven_bakery_heat-$ID.log" ''
	write /etc/containers/storage.conf 'graphroot = "/srv/store"'
	write /srv/store/vfs-containers/containers.json "[{\"id\": \"$ID\", \"names\": [\"web\"]}]"
	write /srv/docker/containers/$ID/config.v2.json '{"Name": "/web"}'
	write /tmp/dockerd "$(printf '#!/bin/sh\nsleep 1000')"
	chmod +x /tmp/dockerd
	start
	mkdir $C/daemon
	enter write $C/daemon /tmp/dockerd --data-root /srv/docker &
	eventually grep -qx dockerd /proc/$!/comm
	follow
	named /lxc/301/ns/system.slice/httpd.service kind,name,guest container,web,301
	named /qemu.slice/310.scope kind,name,guest,cpus vm,mail,310,1
	named "/containerd.service/kubepods-pod$POD.slice:cri-containerd:$ID" name bakery/oven/heat
	named /machine.slice/libpod-$ID.scope name,runtime web,podman
	named /system.slice/docker-$ID.scope name,runtime web,docker
}

test_parts_are_one_workload_and_a_long_name_does_no_harm()
{
	local long

	start
	follow
	long=/kubepods/pod$(printf %0600d 0)
	named "$long" name "$long"
	named /s.slice/sshd@1-10.0.0.1:22-10.0.0.2:4000.service name sshd@.service
	dwell /s.slice/sshd@2-10.0.0.1:22-10.0.0.3:4000.service
	named /last name /last
	expect "$(aet list workloads --csv | grep -c sshd)" 1 'rows of the connections'
	expect "$(aet list workloads --csv | grep -c '10\.0\.0')" 0 "rows with a peer's address"
}

test_a_limit_that_is_set_after_the_start_is_the_size()
{
	start
	follow
	put +cpu $C/cgroup.subtree_control
	write /var/lib/docker/containers/$ID/config.v2.json '{"Name": "/web"}'
	named /docker-$ID.scope name,cpus web,
	put '200000 100000' $C/docker-$ID.scope/cpu.max
	eventually lists name,cpus web,2
	rm -r /var/lib/docker
}

test_a_group_of_resctrl_mons_is_billed_as_its_pod()
{
	local uid=1f2e3d4c-aaaa-4bbb-8ccc-0123456789ab

	start
	follow
	mkdir -p /var/lib /run/aet-pods /var/log/pods/shop_cart_$uid $R/mon_groups/$uid
	printf namespace=shop,pod=cart,controller=Job/x >/run/aet-pods/$uid
	dwell /kubepods/pod$uid/$ID
	put $! $R/mon_groups/$uid/tasks
	aet record &
	eventually aet record --now
	charge no
	use /mon_groups/$uid 5
	expect_match "$(aet report --by namespace,pod,controller --csv 2>/dev/null)" '^shop,cart,Job/x,5\.0'
	kill $! && wait $!
	rm -r /var/lib/intel-aet /var/log/pods /run/aet-pods /run/aet-record
}

run_tests "$@"
