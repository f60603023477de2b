{{- /* SPDX-License-Identifier: GPL-2.0-only */ -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "aet.labels" . | nindent 4 }}
    app.kubernetes.io/component: export
  ports: [{ name: metrics, port: {{ int .Values.metrics.port }}, targetPort: metrics }]
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
    {{- with .Values.monitoringLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "aet.labels" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      authorization:
        credentials: { name: {{ include "aet.secret" . }}, key: token }
      # A series is the node's, whichever pod serves it, and these labels are the workload's.
      relabelings:
        - { sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: instance }
        - { targetLabel: job, replacement: aet }
        - { action: labeldrop, regex: namespace|pod|container|service|endpoint }
{{- end }}
{{- $groups := list }}
{{- if .Values.alerts.enabled }}
{{- $groups = (.Files.Get "monitoring/alerts.yml" | fromYaml).groups }}
{{- end }}
{{- if .Values.keplerRules.enabled }}
{{- $groups = concat $groups (.Files.Get "monitoring/kepler-rules.yml" | fromYaml).groups }}
{{- end }}
{{- if $groups }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
    {{- with .Values.monitoringLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
    {{- with .Values.dashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  {{- (.Files.Glob "monitoring/fleet-dashboard.json").AsConfig | nindent 2 }}
{{- end }}
