# SPDX-License-Identifier: GPL-2.0-only
groups:
  - name: intel-aet
    rules:
      # A target that is still configured and has stopped giving our metrics, or never did.
      - alert: AetExporterDown
        expr: |
          up{job="aet"} == 0
          or up and on (job, instance) last_over_time(aet_up[7d]) unless on (job, instance) aet_up
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: aet export does not answer, or its textfile is gone"
          description: The history and its bill do not depend on it.

      - alert: AetReadingStale
        expr: time() - aet_read_timestamp_seconds > 300
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: the counts are {{ $value | humanizeDuration }} old"
          description: Nothing rewrites the textfile, or the host's clock is behind.

      - alert: AetNothingCounts
        expr: aet_up == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: the counters cannot be read"
          description: Run "aet doctor" on the host for the cause.

      - alert: AetEnergyMissing
        expr: aet_energy_available == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: core energy is not counted"
          description: Other events are. "aet list events" gives the reason.

      - alert: AetHistoryStale
        expr: aet_read_timestamp_seconds - aet_history_timestamp_seconds > 120
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: nothing is added to the history"
          description: The workloads' counters stand still. Run "aet doctor" on the host.

      - alert: AetDataLoss
        expr: increase(aet_region_data_losses_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: region {{ $labels.region }} is losing data"
          description: Counts on this package may be wrong while it lasts.

      - alert: AetPackageUnavailable
        expr: aet_package_available == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: package {{ $labels.package }} gives no counts"
          description: Run "aet doctor" on the host for the cause.

      - alert: AetRegionStalled
        expr: aet_region_info{state="stalled"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: region {{ $labels.region }} has stopped counting"
          description: Its clock stands still, so this package's counts are too low.

      # aet follow is meant to take nearly all that are left, so its own do not count.
      - alert: AetRmidsRunningOut
        expr: (aet_rmids_used - aet_rmids_followed or aet_rmids_used) / aet_rmids > 0.9
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: groups that are not aet follow's hold {{ $value | humanizePercentage }} of the RMIDs"
          description: Few are left for workloads. "aet list" shows groups with no tasks.

      - alert: AetEnergyEstimated
        expr: |
          sum by (job, instance) (rate(aet_workload_core_estimated_joules_total[1h]))
          / sum by (job, instance) (rate(aet_workload_core_energy_joules_total[1h])) > 0.1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.instance }}: {{ $value | humanizePercentage }} of the core energy is estimated"
          description: More workloads are busy than there are RMIDs, so some are billed by CPU time.

      - alert: AetGroupUnmeasured
        expr: aet_group_flag{flag="unmeasured"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.group }} is not fully measured"
          description: Its RMID, or a monitor group's, has no counters. Make the group again.
