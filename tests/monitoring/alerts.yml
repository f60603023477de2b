# SPDX-License-Identifier: GPL-2.0-only
# For "promtool test rules".
rule_files: [../../dist/monitoring/alerts.yml]

tests:
  - name: only the sick hosts raise alerts
    interval: 1m
    input_series:
      - {series: 'aet_region_data_losses_total{instance="sick"}', values: 0+1x20}
      - {series: 'aet_region_data_losses_total{instance="well"}', values: 7+0x20}
      - {series: 'aet_package_available{instance="sick"}', values: 0+0x20}
      - {series: 'aet_package_available{instance="well"}', values: 1+0x18 0 0}
      - {series: 'aet_region_info{instance="sick",state="stalled"}', values: 1+0x20}
      - {series: 'aet_region_info{instance="well",state="off"}', values: 1+0x20}
      - {series: 'aet_group_flag{instance="sick",flag="unmeasured"}', values: 1+0x20}
      - {series: 'aet_group_flag{instance="well",flag="held"}', values: 1+0x20}
      - {series: 'aet_rmids{instance="sick"}', values: 576+0x20}
      - {series: 'aet_rmids{instance="well"}', values: 576+0x20}
      - {series: 'aet_rmids_used{instance="sick"}', values: 519+0x20}
      - {series: 'aet_rmids_used{instance="well"}', values: 518+0x20}
      - {series: 'aet_rmids{instance="followed"}', values: 576+0x20}
      - {series: 'aet_rmids_used{instance="followed"}', values: 576+0x20}
      - {series: 'aet_rmids_followed{instance="followed"}', values: 570+0x20}
      - {series: 'aet_rmids{instance="hogged"}', values: 576+0x20}
      - {series: 'aet_rmids_used{instance="hogged"}', values: 576+0x20}
      - {series: 'aet_rmids_followed{instance="hogged"}', values: 50+0x20}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{instance="sick"}', value: 5}
          - {labels: '{instance="hogged"}', value: 1}

  - name: estimates raise an alert once they are over a tenth of a host's energy
    interval: 1m
    input_series:
      - {series: 'aet_workload_core_energy_joules_total{instance="sick",workload="a"}', values: 0+80x130}
      - {series: 'aet_workload_core_energy_joules_total{instance="sick",workload="b"}', values: 0+20x130}
      - {series: 'aet_workload_core_estimated_joules_total{instance="sick",workload="b"}', values: 0+11x130}
      - {series: 'aet_workload_core_energy_joules_total{instance="well",workload="a"}', values: 0+91x130}
      - {series: 'aet_workload_core_energy_joules_total{instance="well",workload="b"}', values: 0+9x130}
      - {series: 'aet_workload_core_estimated_joules_total{instance="well",workload="b"}', values: 0+9x130}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 130m
        exp_samples:
          - {labels: '{alertname="AetEnergyEstimated",instance="sick"}', value: 1}

  - name: silence that begins in the tenth minute raises an alert by the twentieth
    interval: 1m
    input_series:
      - {series: 'up{job="aet",instance="well"}', values: 1+0x14 0 1+0x600}
      - {series: 'aet_up{job="aet",instance="well"}', values: 1+0x14 stale 1+0x600}
      - {series: 'aet_energy_available{job="aet",instance="well"}', values: 1+0x620}
      - {series: 'aet_read_timestamp_seconds{job="aet",instance="well"}', values: -90+60x620}
      - {series: 'aet_history_timestamp_seconds{job="aet",instance="well"}', values: -120+60x620}
      - {series: 'aet_read_timestamp_seconds{job="aet",instance="disk full"}', values: 0+60x620}
      - {series: 'aet_history_timestamp_seconds{job="aet",instance="disk full"}', values: 0+60x9 600+0x610}
      - {series: 'up{job="aet",instance="never up"}', values: _x10 0+0x610}
      - {series: 'up{job="any",instance="killed"}', values: 1+0x9 0+0x610}
      - {series: 'aet_up{job="any",instance="killed"}', values: 1+0x9}
      - {series: 'up{job="node",instance="file deleted"}', values: 1+0x620}
      - {series: 'aet_up{job="node",instance="file deleted"}', values: 1+0x9 stale}
      - {series: 'aet_read_timestamp_seconds{job="node",instance="file old"}', values: 0+60x9 600+0x610}
      - {series: 'aet_up{job="node",instance="unmounted"}', values: 1+0x9 0+0x610}
      - {series: 'aet_energy_available{job="aet",instance="disabled"}', values: 1+0x9 0+0x610}
      - {series: 'up{job="node",instance="never had aet"}', values: 0+0x620}
      - {series: 'up{job="aet",instance="retired"}', values: 1+0x9 stale}
      - {series: 'aet_up{job="aet",instance="retired"}', values: 1+0x9 stale}
    promql_expr_test:
      - expr: &firing count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 19m
        exp_samples: &silent
          - {labels: '{alertname="AetExporterDown",instance="never up"}', value: 1}
          - {labels: '{alertname="AetExporterDown",instance="killed"}', value: 1}
          - {labels: '{alertname="AetExporterDown",instance="file deleted"}', value: 1}
          - {labels: '{alertname="AetReadingStale",instance="file old"}', value: 1}
          - {labels: '{alertname="AetHistoryStale",instance="disk full"}', value: 1}
          - {labels: '{alertname="AetNothingCounts",instance="unmounted"}', value: 1}
          - {labels: '{alertname="AetEnergyMissing",instance="disabled"}', value: 1}
      - expr: *firing
        eval_time: 10h
        exp_samples: *silent
