# SPDX-License-Identifier: GPL-2.0-only
apiVersion: v2
name: intel-aet
description: The measured energy of every pod, by namespace, controller and label
version: 0.3.0
appVersion: "0.3.0"
kubeVersion: ">=1.25.0-0"
