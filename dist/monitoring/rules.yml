# SPDX-License-Identifier: GPL-2.0-only
#
# The bill. In the source, scripts/generate-monitoring makes monthly.promql,
# monthly-fast.promql and the dashboard's panel from these rules.
groups:
  - name: intel-aet-bill
    interval: 1h
    rules:
      # One sample an hour, so that a month is quick to read. Looking back a week finds,
      # after an outage, what was scraped just before it. What "(removed)" holds was seen
      # under the groups' own names.
      - record: aet_core_energy_joules:max7d
        expr: max_over_time(aet_core_energy_joules_total{group!="(removed)"}[7d])

      - record: aet_group_created_timestamp_seconds:max7d
        expr: max_over_time(aet_group_created_timestamp_seconds[7d])

      # An id is unique among all hosts, so no other label may decide what is one count.
      - record: group:aet_core_energy_joules:increase30d
        expr: |
          sum by (group) (
            # Where each count ended. If its group was renamed, under the latest name.
            topk by (id, package) (1, max_over_time(aet_core_energy_joules:max7d[30d]))
            - on (id, package) group_left () (
              # Where it began: where the period before left it,
              max by (id, package) (max_over_time(aet_core_energy_joules:max7d[7d] offset 30d))
              # or else at its first sample, if it is so old that it may have been billed,
              or min by (id, package) (min_over_time(aet_core_energy_joules:max7d[30d]))
                unless on (id) max_over_time(aet_group_created_timestamp_seconds:max7d[30d])
                  >= time() - 30 * 86400 - 7 * 86400
              # or else at zero.
              or 0 * group by (id, package) (last_over_time(aet_core_energy_joules:max7d[30d]))
            )
          )
