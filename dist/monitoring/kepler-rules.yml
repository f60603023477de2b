# SPDX-License-Identifier: GPL-2.0-only
#
# Kepler's metrics of pods and containers, made from ours. Do not load this beside Kepler itself.
groups:
  - name: intel-aet-kepler
    rules:
      # As in RAPL, the package has the cores in it.
      - record: zone:aet_pod_joules:total
        expr: aet_workload_core_energy_joules_total{pod!=""}
        labels: { zone: core, state: running }
      - record: zone:aet_pod_joules:total
        expr: aet_workload_core_energy_joules_total{pod!=""} + aet_workload_package_share_joules_total
        labels: { zone: package, state: running }
      - record: zone:aet_pod_joules:total
        expr: aet_workload_dram_share_joules_total{pod!=""}
        labels: { zone: dram, state: running }

      # A series for each of a pod's containers. Their sum would fall when one of them ends, and
      # rate() would take that for a reset.
      - record: kepler_pod_cpu_joules_total
        expr: |
          label_replace(label_replace(label_replace(label_replace(zone:aet_pod_joules:total,
            "node_name", "$1", "instance", "(.*)"),
            "pod_namespace", "$1", "namespace", "(.*)"),
            "pod_name", "$1", "pod", "(.*)"),
            "pod_id", "$1-$2-$3-$4-$5", "id", ".*pod(\\w{8})[-_](\\w{4})[-_](\\w{4})[-_](\\w{4})[-_](\\w{12}).*")
      - record: kepler_pod_cpu_watts
        expr: |
          sum by (job, instance, node_name, zone, state, pod_id, pod_name, pod_namespace)
            (rate(kepler_pod_cpu_joules_total[2m]))

      - record: kepler_container_cpu_joules_total
        expr: |
          label_replace(label_replace(kepler_pod_cpu_joules_total{kind="container", container!="POD"},
            "container_name", "$1", "container", "(.*)"),
            "container_id", "$1", "id", ".*([0-9a-f]{64}).*")
      - record: kepler_container_cpu_watts
        expr: |
          sum by (job, instance, node_name, zone, state, pod_id, container_id, container_name)
            (rate(kepler_container_cpu_joules_total[2m]))
