# SPDX-License-Identifier: GPL-2.0-only
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: { name: intel-aet, namespace: aet }
spec:
  selector: { kubernetes.io/arch: amd64 }
  moduleLoader:
    container:
      modprobe: { moduleName: intel-aet }
      kernelMappings:
        - regexp: ".*"
          containerImage: registry.example.com/intel-aet-module:${KERNEL_FULL_VERSION}
