# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's part of tests/bench/agent. Each pod has a sandbox and one container.
# shellcheck source=tests/rootfs/bench.sh
. /bench.sh

DAEMONS='aet-follow aet-record aet-export aet-pods'
BUNDLES=/run/containerd/io.containerd.runtime.v2.task/k8s.io

# events TYPE: for the pods whose numbers are on standard input, of 4 kB each.
events()
{
	awk -v type="$1" 'BEGIN { for (i = 0; i < 150; i++) fields = fields "\"f:field" i "\":{\"f:x\":{}}," }
		{
			printf "{\"type\":\"%s\",\"object\":{\"metadata\":{\"uid\":\"%032d\",", type, $1
			printf "\"name\":\"web-5d4f-%d\",\"namespace\":\"ns%d\",\"resourceVersion\":\"7\",", $1, $1 % 40
			printf "\"labels\":{\"team\":\"t%d\",\"pod-template-hash\":\"5d4f\"},", $1 % 7
			printf "\"ownerReferences\":[{\"kind\":\"ReplicaSet\",\"name\":\"web-5d4f\","
			printf "\"controller\":true}],\"managedFields\":{%s\"f:\":{}}},\"spec\":{", fields
			print "\"containers\":[{\"name\":\"main\",\"resources\":{\"requests\":{\"cpu\":\"1\"}}}]}}}"
		}'
}

# All the pods, and then a change to one every ten seconds.
serve_api()
{
	printf 'HTTP/1.0 200 OK\r\n\r\n'
	seq 0 249 | events ADDED
	while sleep 10; do echo 1 | events MODIFIED; done
}

make_pods()
{
	local pod uid id

	mkdir -p /var/log/containers /run/aet-pods
	for pod in $(seq 0 249); do
		uid=$(printf %032d "$pod") id=$(printf %064d "$pod")
		mkdir -p "/var/log/pods/ns$((pod % 40))_web-5d4f-${pod}_$uid/main" "$BUNDLES/f${id#0}"
		: >"/var/log/containers/web-5d4f-${pod}_ns$((pod % 40))_main-$id.log"
		echo '{}' >"$BUNDLES/f${id#0}/config.json"
		echo "$C/kubepods/pod$uid/$id $((pod % 4)) 4 -"
		echo "$C/kubepods/pod$uid/f${id#0} $((pod % 4)) 1 -"
	done >/tmp/list
}

echo '250 pods, of which another dozen work every ten seconds, and a scrape every 30 s'
load_rapl
start
serve_ours
make_pods
serve_api | openssl s_server -quiet -accept 127.0.0.1:6443 -cert /credentials/ca.crt \
	-key /credentials/ca.key >/dev/null &
export KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT=6443
sleep 1
serve aet-pods aet-pods watch --node node --credentials /credentials
gather
take_turns 1 5 '500 100 4000000 0'
take_turns 40 10 '12 1000 100000 100000' &
sleep 90
# shellcheck disable=SC2086 # a word for each
watch_for 10 scrape $DAEMONS
expect "$(grep -c '^aet_workload_core_energy.*controller="Deployment/web".*label_team' /tmp/page)" \
	500 'containers with their controllers'
echo "  follow, record, export and pods: $PERCENTS"
target '  The four daemons' "$(echo "$PERCENTS" | tr ' ' +)0" 0.3 '% of a core'
# shellcheck disable=SC2086
target '  Their peak memory, with their files in /run' \
	"$(peak $DAEMONS) + $(du -skc /run/aet-follow /run/aet-pods | tail -n 1 | cut -f 1)" 48828 KiB
met_all_targets
