# SPDX-License-Identifier: GPL-2.0-only
#
# Documentation/kubernetes.md explains these.

image:
  # This is the name that "make image" gives it.
  repository: localhost/intel-aet
  # The default is the chart's version.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The pods' labels that are kept.
labels: [owner, customer, team]
# How many RMIDs are left to other programs, such as resctrl-mon. The default is 5%.
reserve: null
# Where the runtime keeps each container's config.json. Under k3s and RKE2 it is
# /run/k3s/containerd/io.containerd.runtime.v2.task, and under CRI-O
# /run/containers/storage/overlay-containers.
runtimeFolder: /run/containerd/io.containerd.runtime.v2.task

metrics:
  port: 9788
  # A Secret whose key "token" a scraper must present. By default the chart makes one.
  existingSecret: ""
  # The namespaces whose pods may connect, besides the chart's own.
  fromNamespaces: []

# These three need the Prometheus operator.
serviceMonitor:
  enabled: false
  interval: 30s
alerts:
  enabled: false
keplerRules:
  enabled: false
# Labels for those, by which your Prometheus selects them.
monitoringLabels: {}

# A ConfigMap, which Grafana's sidecar finds by these labels.
dashboard:
  enabled: false
  labels: { grafana_dashboard: "1" }

push:
  # Such as postgresql://nodes@db.example.com/aet?sslmode=verify-full
  uri: ""
  # A Secret with the key "password", and the database's authority as "ca.crt".
  existingSecret: ""
  seconds: 300

resources:
  follow: { requests: { cpu: 10m, memory: 16Mi }, limits: { memory: 256Mi } }
  record: { requests: { cpu: 5m, memory: 16Mi }, limits: { cpu: "1", memory: 256Mi } }
  pods: { requests: { cpu: 5m, memory: 16Mi }, limits: { cpu: "1", memory: 128Mi } }
  export: { requests: { cpu: 5m, memory: 16Mi }, limits: { cpu: "1", memory: 256Mi } }
  push: { requests: { cpu: 5m, memory: 16Mi }, limits: { cpu: "1", memory: 128Mi } }

nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
tolerations: [{ operator: Exists }]
# At a node's shutdown, such pods are the last to be stopped.
priorityClassName: system-node-critical
