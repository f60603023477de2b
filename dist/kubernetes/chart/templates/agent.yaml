{{- /* SPDX-License-Identifier: GPL-2.0-only */ -}}
{{- /* All that needs privileges. It listens on no port. */ -}}
{{ include "aet.daemonSet" (list . "agent") }}
      hostPID: true
      containers:
        {{- include "aet.container" (list . "record") | nindent 8 }}
          securityContext: { privileged: true, readOnlyRootFilesystem: true }
          volumeMounts:
            - { name: filesystems, mountPath: /host/sys/fs, mountPropagation: HostToContainer }
            - { name: history, mountPath: /var/lib/intel-aet }
            - { name: record, mountPath: /run/aet-record }
            - { name: follow, mountPath: /run/aet-follow, readOnly: true }
            - { name: pods, mountPath: /run/aet-pods, readOnly: true }
            - { name: pod-logs, mountPath: /var/log/pods, readOnly: true }
        {{- include "aet.container" (list . "follow") | nindent 8 }}
            {{- if not (kindIs "invalid" .Values.reserve) }}
            - { name: RESERVE, value: {{ int .Values.reserve | quote }} }
            {{- end }}
          securityContext: { privileged: true, readOnlyRootFilesystem: true }
          volumeMounts:
            - { name: filesystems, mountPath: /host/sys/fs, mountPropagation: HostToContainer }
            - { name: follow, mountPath: /run/aet-follow }
            - { name: record, mountPath: /run/aet-record, readOnly: true }
            - { name: pods, mountPath: /run/aet-pods }
            - { name: pod-logs, mountPath: /var/log/pods, readOnly: true }
            - { name: container-logs, mountPath: /var/log/containers, readOnly: true }
            - name: runtime
              mountPath: {{ .Values.runtimeFolder | quote }}
              readOnly: true
              mountPropagation: HostToContainer
            - { name: credentials, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
      volumes:
        {{- include "aet.volumes" . | nindent 8 }}
        - { name: pod-logs, hostPath: { path: /var/log/pods, type: DirectoryOrCreate } }
        - { name: container-logs, hostPath: { path: /var/log/containers, type: DirectoryOrCreate } }
        - { name: runtime, hostPath: { path: {{ .Values.runtimeFolder | quote }}, type: DirectoryOrCreate } }
