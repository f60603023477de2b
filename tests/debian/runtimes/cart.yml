# SPDX-License-Identifier: GPL-2.0-only
apiVersion: v1
kind: Pod
metadata: { name: cart, namespace: shop }
spec:
  hostNetwork: true
  volumes:
    - { name: gate, hostPath: { path: /run/gate } }
  containers:
    - name: api
      image: localhost/load:1
      imagePullPolicy: Never
      command: [/load, api, "1", "1100"]
      volumeMounts: [{ name: gate, mountPath: /run/gate }]
    - name: cache
      image: localhost/load:1
      imagePullPolicy: Never
      command: [/load, cache, "2", "1700"]
      volumeMounts: [{ name: gate, mountPath: /run/gate }]
