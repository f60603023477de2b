# SPDX-License-Identifier: GPL-2.0-only
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
staticPodPath: /etc/kubernetes/manifests
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: systemd
address: 127.0.0.1
enableServer: false
readOnlyPort: 10255
authentication: { webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
makeIPTablesUtilChains: false
resolvConf: ""
