# SPDX-License-Identifier: GPL-2.0-only
#
# This file has no rules; remove it from rule_files. It is here because "promtool check config",
# which init scripts run before they start Prometheus, fails if a file in that list is missing.
groups: []
