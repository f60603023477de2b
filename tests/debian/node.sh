# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The node of tests/system/kubernetes. It runs each line that it is sent, and then says "@STATUS".
# shellcheck source=tests/debian/lib.sh
. /test/lib.sh

# join_network API-PORT: these two rules do for kube-proxy.
join_network()
{
	udevadm settle
	ip address add 10.0.2.15/24 dev eth0
	ip link set eth0 up
	ip route add default via 10.0.2.2
	put 1 /proc/sys/net/ipv4/ip_forward
	iptables -t nat -A POSTROUTING -o eth0 -j MASQUERADE
	iptables -t nat -A PREROUTING -p tcp -d 10.96.0.1 --dport 443 -j DNAT --to "10.0.2.2:$1"
	install -D -m 644 /dev/stdin /etc/cni/net.d/pods.conflist <<-END
		{ "cniVersion": "1.0.0", "name": "pods", "plugins": [{ "type": "ptp", "ipam": {
			"type": "host-local", "subnet": "10.85.0.0/24", "routes": [{ "dst": "0.0.0.0/0" }]
		} }] }
	END
	mkdir -p /opt/cni
	ln -s /usr/lib/cni /opt/cni/bin
}

# forward PORT ADDRESS:PORT
forward()
{
	iptables -t nat -I PREROUTING -p tcp --dport "$1" -j DNAT --to "$2"
}

start_kubelet()
{
	local image

	cp containerd.toml /etc/containerd/config.toml
	systemctl restart containerd
	for image in *.oci.tar; do
		ctr -n k8s.io images import "$image"
	done
	mkdir -p /etc/kubernetes/manifests /run/gate
	systemd-run -q --unit kubelet /test/kubelet --config /test/kubelet.json \
		--kubeconfig /test/kubeconfig --hostname-override localhost
}

# let_work NAME CPU WATTS: once that load waits at its gate. The device counts only meanwhile,
# and the other CPUs draw a milliwatt.
let_work()
{
	local cpu

	timeout 240 sh -c "until [ -e /run/gate/$1.ready ]; do sleep 0.5; done"
	for cpu in 0 1 2 3; do
		oobmsm cpu $cpu $((cpu == $2 ? $3 * 1000 : 1)) 0
	done
	charge yes
	timeout 120 sh -c "exec 3<>/run/gate/$1; until [ -e /run/gate/$1.done ]; do sleep 0.5; done"
	charge no
}

stty -echo </dev/ttyS1
echo @0
while read -r line && [ "$line" != exit ]; do
	(set -e && eval "$line") </dev/null
	printf '\n@%s\n' $?
done </dev/ttyS1
# A container's first process ignores SIGTERM, and the shutdown would wait for it.
systemctl kill -s KILL kubelet kubepods.slice
