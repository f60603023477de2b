# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016
#
# The steps of tests/system/workloads. Each runtime starts a load that waits at a gate.
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

HERE=/test/runtimes
RESERVE=/etc/systemd/system/aet-follow.service.d/reserve.conf
IMAGE=localhost/load:1
VM=$(sed -n 's|.*<name>\(.*\)</name>|\1|p' $HERE/vm.xml)
WATTS_OF_CPUS='6 5 3 2'
# Each is the gate's name for it, its CPU, its milliseconds, and the workload.
LOADS='early 0 500 service:early.service
service 1 700 service:late.service
scope 2 900 scope:batch.scope
login 3 1300 user:bob
docker 0 1500 container:web
podman 3 1900 container:db
rootless 2 600 container:alice/own
api 1 1100 container:shop/cart-guest/api
cache 2 1700 container:shop/cart-guest/cache
job 0 800 job:1
lxc 1 1000 container:box
nspawn 3 1200 container:my-machine'

# load_of NAME: its command line.
load_of()
{
	echo "$LOADS" | awk -v name="$1" '$1 == name { print "/load", $1, $2, $3 }'
}

# patiently COMMAND...: for a minute and more, and without taking the CPUs from what it awaits.
patiently()
{
	local try

	for try in $(seq 60); do
		! "$@" >/dev/null 2>&1 || return 0
		sleep 1
	done
	fail "'$*' never held in $try tries"
}

# column NAME KIND:NAME: of each such workload in the last listing.
column()
{
	jq -r --arg column "$1" --arg name "$2" \
		'.workloads[] | select(.kind + ":" + .name == $name) | .[$column]' /tmp/listing
}

# joules KIND:NAME [COLUMN]
joules()
{
	column "${2:-joules}" "$1" | awk '{ sum += $1 } END { printf "%.6f\n", sum }'
}

list()
{
	# This has the pools dealt.
	[ ! -e $RESERVE ] || { systemctl reload aet-follow && usleep 100000; }
	aet list workloads --json >/tmp/listing
}

is_listed()
{
	list && column name "$1" | grep -q .
}

# cpu_seconds KIND:NAME: as its cgroup has counted them.
cpu_seconds()
{
	awk '/^usage_usec/ { printf "%.6f\n", $2 / 1e6 }' \
		"/sys/fs/cgroup$(column cgroup "$1" | tail -n 1 | sed 's/\\134/\\/g')/cpu.stat"
}

# expect_ready NAME...
expect_ready()
{
	local name

	for name; do
		patiently test -e "/run/gate/$name.ready"
		patiently is_listed "$(echo "$LOADS" | awk -v name="$name" '$1 == name { print $4 }')"
	done
}

has_attributes()
{
	list && [ "$(jq -r --arg name "$1" "[.workloads[] | select(.kind + \":\" + .name == \$name) |
		$2] | join(\" \")" /tmp/listing)" = "$3" ]
}

# expect_attributes KIND:NAME '.ATTRIBUTE, ...' VALUES
expect_attributes()
{
	(patiently has_attributes "$@") || fail "$1 lacks $3: $(jq -c '.workloads[]' /tmp/listing)"
}

as_alice()
{
	systemd-run -q -M alice@ --user --wait --pipe -p KillMode=none "$@"
}

make_image()
{
	mkdir -p /tmp/image/bin /tmp/image/usr/lib /tmp/image/proc /tmp/image/sys /tmp/image/dev
	echo ID=test >/tmp/image/usr/lib/os-release
	cp $HERE/load $HERE/as-a-service usr/bin/work /tmp/image
	cp bin/busybox /tmp/image/bin
	for name in mkdir sh sleep taskset; do ln -s busybox /tmp/image/bin/$name; done
	tar -cf /var/tmp/image.tar -C /tmp/image .
	cp $HERE/load usr/bin/work /
}

# That leaves the daemon 23 groups, for about 45 workloads.
test_reserve_most_rmids()
{
	printf '%s\n' '[Service]' Environment=OPTIONS=--reserve=168 |
		install -D -m 644 /dev/stdin $RESERVE
}

# shellcheck disable=SC2046 # load_of gives words
test_install()
{
	make_image
	mkdir -m 777 /run/gate
	mkfifo -m 666 /run/gate/fifo
	useradd -m alice
	useradd -m bob
	systemd-run -q --unit early $(load_of early)
	dpkg -i aet_*.deb
	expect "$(systemctl is-active aet-follow aet-record | xargs)" 'active active'
	usr/sbin/aet-load load root/intel-aet.ko
	expect_ready early
}

# shellcheck disable=SC2046
test_services_and_users()
{
	systemd-run -q --unit late $(load_of service)
	systemd-run -q --scope --unit batch $(load_of scope) &
	systemd-run -q --uid bob -p PAMName=login $(load_of login)
	expect_ready service scope login
}

# shellcheck disable=SC2046
test_docker()
{
	systemctl start docker
	docker import -c 'ENV PATH=/bin' -c 'CMD ["sleep", "100000"]' /var/tmp/image.tar $IMAGE
	docker run -d --name web --network none -v /run/gate:/run/gate --cpus 2 -l owner=acme \
		-l com.docker.compose.project=shop $IMAGE $(load_of docker)
	expect_ready docker
	expect_attributes container:web '.runtime, .project, .labels, .cpus' 'docker shop owner=acme 2'
}

# shellcheck disable=SC2046
test_podman()
{
	podman import -q /var/tmp/image.tar $IMAGE
	podman run -d --name db --network none -v /run/gate:/run/gate -l team=data $IMAGE \
		$(load_of podman)
	loginctl enable-linger alice
	patiently systemctl is-active "user@$(id -u alice)"
	as_alice podman import -q /var/tmp/image.tar $IMAGE
	as_alice podman run -d --name own --network none -v /run/gate:/run/gate -l team=data \
		$IMAGE $(load_of rootless)
	expect_ready podman rootless
	expect_attributes container:db '.runtime, .labels' 'podman team=data'
	expect_attributes container:alice/own '.user, .labels // "none"' 'alice none'
}

test_kubelet()
{
	cp $HERE/containerd.toml /etc/containerd/config.toml
	systemctl restart containerd
	docker save $IMAGE | ctr -n k8s.io images import -
	install -D -m 644 -t /etc/kubernetes/manifests $HERE/cart.yml
	systemd-run -q --unit kubelet /test/kubelet --config $HERE/kubelet.yml
	expect_ready api cache
	expect "$(column namespace container:shop/cart-guest/api)" shop namespace
	is_listed container:shop/cart-guest/POD
}

test_slurm()
{
	cp $HERE/slurm.conf /etc/slurm
	systemctl restart munge slurmctld slurmd
	patiently runuser -u alice -- sbatch -A physics -D /tmp --wrap "$(load_of job)"
	expect_ready job
	expect_attributes job:1 '.user, .account' 'alice physics'
}

# Its firmware is nothing but jumps to themselves.
test_libvirt()
{
	local before seconds

	printf '\353\376%.0s' $(seq 32768) >/var/lib/libvirt/images/spin.rom
	virsh create --paused $HERE/vm.xml
	patiently is_listed "vm:$VM"
	before=$(joules "vm:$VM") seconds=$(cpu_seconds "vm:$VM")
	virsh resume "$VM"
	sleep 1
	virsh suspend "$VM"
	list
	expect_between "$(joules "vm:$VM")" 4 100 "the guest's joules"
	expect_near "$(joules "vm:$VM")" "$before + 4 * ($(cpu_seconds "vm:$VM") - $seconds)"
}

# libvirt is real, and the metadata is as Nova writes it.
test_openstack()
{
	sed "s|<name>.*|<name>instance-0000002a</name>$(xargs -d '\n' <$HERE/nova.xml)|" $HERE/vm.xml |
		virsh create --paused /dev/stdin
	expect_attributes vm:acme/mail '.runtime, .guest, .project, .cpus' \
		'openstack instance-0000002a acme 1'
	virsh destroy instance-0000002a
}

test_lxc()
{
	mkdir -p /var/lib/lxc/box
	cp -a /tmp/image /var/lib/lxc/box/rootfs
	echo "lxc.init.cmd = /as-a-service $(load_of lxc)" | cat $HERE/lxc.conf - >/var/lib/lxc/box/config
	lxc-start -n box -o /tmp/lxc.log || fail "$(cat /tmp/lxc.log)"
	expect_ready lxc
	expect_attributes container:box '.runtime, .guest, .cpus' 'lxc box 2'
}

test_nspawn()
{
	mkdir -p /var/lib/machines /etc/systemd/nspawn
	cp -a /tmp/image /var/lib/machines/my-machine
	cp -a /tmp/image /var/tmp/by-hand
	echo "Parameters=/as-a-service $(load_of nspawn)" |
		cat $HERE/machine.nspawn - >/etc/systemd/nspawn/my-machine.nspawn
	machinectl start my-machine
	systemd-nspawn -q --console passive -D /var/tmp/by-hand /bin/sleep 100000 &
	expect_ready nspawn
	expect_attributes container:my-machine '.runtime, .guest' 'nspawn my-machine'
	expect_attributes container:by-hand '.runtime, .guest' 'nspawn by-hand'
	machinectl terminate by-hand
}

# A line for each load: the workload, its CPU and milliseconds, its joules and CPU seconds,
# and how many of those joules were dealt out from a pool.
read_loads()
{
	list
	echo "$LOADS" | while read -r _ cpu milliseconds workload; do
		echo "$workload $cpu $milliseconds $(joules "$workload") $(cpu_seconds "$workload")" \
			"$(joules "$workload" core_estimated)"
	done
}

# set_watts WATTS...: for each CPU.
set_watts()
{
	local cpu=0 watts

	for watts; do
		oobmsm cpu $cpu "${watts}000" 0
		cpu=$((cpu + 1))
	done
}

test_known_loads()
{
	local name true measured estimated

	read_loads >/tmp/before
	# shellcheck disable=SC2086 # a word for each
	set_watts $WATTS_OF_CPUS
	exec 9<>/run/gate/fifo
	for name in $(echo "$LOADS" | cut -d ' ' -f 1); do patiently test -e "/run/gate/$name.done"; done
	read_loads | paste -d ' ' /tmp/before - | awk -v watts="$WATTS_OF_CPUS" '
		BEGIN { split(watts, of) }
		{ name[NR] = $1; true[NR] = of[$2 + 1] * $3 / 1000 }
		{ all += joules[NR] = $10 - $4; time += seconds[NR] = $11 - $5; dealt[NR] = $12 - $6 }
		END { for (i = 1; i <= NR; i++) printf "%s %.3f %.3f %.3f %+.1f%% %+.1f%%\n", name[i],
			true[i], joules[i], dealt[i], 100 * (joules[i] / true[i] - 1),
			100 * (all * seconds[i] / time / true[i] - 1) }' >/tmp/results
	set_watts 4 4 4 4
	echo 'workload, true joules, measured, of which estimated, error, error of sharing by CPU time' |
		cat - /tmp/results | sed 's/^/# /' >/dev/ttyS1
	# Only what was dealt out can be off, by as much as 6 W is from 2 W, and the sum cannot.
	while read -r name true measured estimated _; do
		expect_near "$measured" "$true" "$name" "$(awk "BEGIN { print 2 + 200 * $estimated / $true }")"
	done </tmp/results
	expect_near "$(awk '{ sum += $3 } END { print sum }' /tmp/results)" \
		"$(awk '{ sum += $2 } END { print sum }' /tmp/results)" 'all of them'
	if [ -e $RESERVE ]; then
		expect_between "$(jq '[.workloads[] | select(.core_estimated > 0)] | length' /tmp/listing)" \
			5 1000 'workloads that have been in a pool'
	else
		expect "$(awk '$4 > $2 / 50' /tmp/results)" '' 'estimated, with RMIDs enough'
	fi
}

test_helpers_have_no_rows()
{
	podman run -d --name checked --network none --health-cmd 'sleep 0' --health-interval 1h \
		$IMAGE /bin/sleep 100000
	patiently sh -c "podman inspect -f '{{.State.Health.Status}}' checked | grep -x healthy"
	list
	expect "$(jq -r '.workloads[].name' /tmp/listing |
		grep -E 'conmon|lxc\.|[0-9a-f]{64}|^run-[pur]' || true)" '' 'rows of their own'
	expect "$(column cgroup service:late.service)" /system.slice/late.service "late.service's cgroups"
}

test_renames()
{
	docker rename web till
	podman rename db ledger
	systemctl reload aet-follow
	patiently is_listed container:till
	patiently is_listed container:ledger
	docker rename till web
	systemctl reload aet-follow
	patiently is_listed container:web
}

test_docker_exec()
{
	local before seconds

	list
	before=$(joules container:web) seconds=$(cpu_seconds container:web)
	docker exec web /work 1000
	list
	expect_near "$(awk "BEGIN { print $(joules container:web) - $before }")" \
		"4 * ($(cpu_seconds container:web) - $seconds)" joules 1
}

test_a_short_container_is_named()
{
	docker run --rm --name brief --network none $IMAGE /work 1000
	podman run --rm --name fleeting --network none $IMAGE /work 1000
	list
	# The runtime's own start in the container counts too.
	expect_between "$(joules container:brief)" 3.96 8 "Docker's"
	expect_between "$(joules container:fleeting)" 3.96 8 "podman's"
}

# labels METRIC: those of the pod's container "api" that are to be joined on.
labels()
{
	grep "^$1{.*container=\"api\"" | head -n 1 | grep -Eo '[{,](id|namespace|pod|container)="[^"]*"' |
		cut -c 2- | sort
}

test_labels_join_with_cadvisors()
{
	local theirs

	theirs=$(curl -fs 127.0.0.1:10255/metrics/cadvisor | labels container_cpu_usage_seconds_total)
	expect "$(echo "$theirs" | wc -l)" 4 "cAdvisor's labels"
	expect "$(aet export | labels aet_workload_core_energy_joules_total)" "$theirs"
}

test_a_job_is_one_command()
{
	local joules

	list
	joules=$(joules job:1)
	scancel 1
	patiently sh -c 'journalctl -t aet-job -o cat | grep job=1'
	expect_near "$(journalctl -t aet-job -o cat | sed 's/.* core=\([0-9.]*\).*/\1/')" "$joules" \
		"what the epilog logs" 5
	expect_match "$(aet report --since @0 --job 1 --by user)" '^alice '
}

test_removal_puts_tasks_back()
{
	expect_match "$(aet doctor || true)" '^ok +following'
	expect "$(journalctl -q -u aet-follow -u aet-record -o cat _COMM=aet-follow _COMM=aet-record |
		sort -u)" \
		"aet: the intel_aet module is not loaded; run 'modprobe intel_aet'" "the daemons' complaints"
	dpkg -r aet
	expect "$(ls $R/mon_groups)" '' groups
	expect "$(ls /sys/kernel/tracing/instances)" '' 'trace instances'
}

run_tests "$@"
