# SPDX-License-Identifier: GPL-2.0-only
#
# For a fleet. These counters last through reboots and start at zero, so increase() is right.
groups:
  - name: intel-aet-workloads
    rules:
      - record: instance:aet_workload_core_energy_joules:rate5m
        expr: sum by (instance) (rate(aet_workload_core_energy_joules_total[5m]))
      - record: workload:aet_workload_core_energy_joules:rate5m
        expr: sum by (kind, workload, namespace, user) (rate(aet_workload_core_energy_joules_total[5m]))

      - record: instance:aet_workload_package_share_joules:rate5m
        expr: sum by (instance) (rate(aet_workload_package_share_joules_total[5m]))
      - record: workload:aet_workload_package_share_joules:rate5m
        expr: sum by (kind, workload, namespace, user) (rate(aet_workload_package_share_joules_total[5m]))

      - record: instance:aet_workload_dram_share_joules:rate5m
        expr: sum by (instance) (rate(aet_workload_dram_share_joules_total[5m]))
      - record: workload:aet_workload_dram_share_joules:rate5m
        expr: sum by (kind, workload, namespace, user) (rate(aet_workload_dram_share_joules_total[5m]))
