{{- /* SPDX-License-Identifier: GPL-2.0-only */ -}}
{{- /* All that talks to the network. It is a pod of its own, since hostPID is the whole pod's. */ -}}
{{ include "aet.daemonSet" (list . "export") }}
      containers:
        {{- include "aet.container" (list . "export") | nindent 8 }}
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: LISTEN, value: "[$(POD_IP)]:{{ int .Values.metrics.port }}" }
          ports: [{ name: metrics, containerPort: {{ int .Values.metrics.port }} }]
          readinessProbe: { tcpSocket: { port: metrics }, timeoutSeconds: 10 }
          securityContext:
            {{- include "aet.reader" . | nindent 12 }}
          volumeMounts:
            - { name: filesystems, mountPath: /host/sys/fs, readOnly: true, mountPropagation: HostToContainer }
            - { name: history, mountPath: /var/lib/intel-aet, readOnly: true }
            - { name: follow, mountPath: /run/aet-follow, readOnly: true }
            - { name: record, mountPath: /run/aet-record, readOnly: true }
            - { name: token, mountPath: /run/secrets/aet, readOnly: true }
        {{- include "aet.container" (list . "pods") | nindent 8 }}
          securityContext:
            {{- include "aet.confined" . | nindent 12 }}
            capabilities: { drop: [ALL] }
            runAsNonRoot: true
            runAsUser: 9788
            runAsGroup: 9788
          volumeMounts:
            - { name: pods, mountPath: /run/aet-pods }
            - { name: credentials, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
        {{- if .Values.push.uri }}
        {{- include "aet.container" (list . "push") | nindent 8 }}
            - { name: PUSH_URI, value: {{ .Values.push.uri | quote }} }
            - { name: PUSH_SECONDS, value: {{ int .Values.push.seconds | quote }} }
            - { name: PGSSLMODE, value: verify-full }
            - { name: PGSSLROOTCERT, value: /run/secrets/database/ca.crt }
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef:
                  name: {{ required "push.uri needs push.existingSecret, which has the password" .Values.push.existingSecret | quote }}
                  key: password
          securityContext:
            {{- include "aet.reader" . | nindent 12 }}
          volumeMounts:
            - { name: history, mountPath: /var/lib/intel-aet, readOnly: true }
            - { name: record, mountPath: /run/aet-record, readOnly: true }
            - { name: pods, mountPath: /run/aet-pods, readOnly: true }
            - { name: database, mountPath: /run/secrets/database, readOnly: true }
        {{- end }}
      volumes:
        {{- include "aet.volumes" . | nindent 8 }}
        - { name: token, secret: { secretName: {{ include "aet.secret" . }} } }
        {{- if .Values.push.uri }}
        - { name: database, secret: { secretName: {{ .Values.push.existingSecret | quote }} } }
        {{- end }}
