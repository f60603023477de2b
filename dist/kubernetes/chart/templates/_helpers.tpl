{{- /* SPDX-License-Identifier: GPL-2.0-only */ -}}

{{- define "aet.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "aet.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "aet.labels" . | nindent 2 }}
{{- end }}

{{- define "aet.secret" -}}
{{ .Values.metrics.existingSecret | default .Release.Name | quote }}
{{- end }}

{{- /* A DaemonSet, up to what is its own in the pod's spec. It takes (list . NAME). */ -}}
{{- define "aet.daemonSet" -}}
{{- $ := first . }}
{{- $name := last . -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "aet.labels" $ | nindent 4 }}
spec:
  updateStrategy:
    rollingUpdate: { maxUnavailable: 10% }
  selector:
    matchLabels:
      {{- include "aet.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name }}
  template:
    metadata:
      labels:
        {{- include "aet.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $name }}
    spec:
      serviceAccountName: {{ $.Release.Name | quote }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      priorityClassName: {{ $.Values.priorityClassName | quote }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
{{- end }}

{{- /* A container, up to its own variables. It takes (list . NAME). */ -}}
{{- define "aet.container" -}}
{{- $ := first . }}
{{- $name := last . -}}
- name: {{ $name }}
  image: {{ printf "%s:%s" $.Values.image.repository (toString ($.Values.image.tag | default $.Chart.AppVersion)) | quote }}
  imagePullPolicy: {{ $.Values.image.pullPolicy }}
  command: [aet-agent, {{ $name }}]
  resources: {{ toJson (get $.Values.resources $name) }}
  terminationMessagePolicy: FallbackToLogsOnError
  {{- if ne $name "pods" }}
  livenessProbe:
    exec: { command: [aet-agent, check, {{ $name }}] }
    initialDelaySeconds: 60
    periodSeconds: 300
    timeoutSeconds: 30
    failureThreshold: 2
  {{- end }}
  {{- if has $name (list "follow" "record") }}
  startupProbe:
    exec: { command: [aet-agent, check, {{ $name }}] }
    periodSeconds: 10
    timeoutSeconds: 30
    failureThreshold: 360
  {{- end }}
  env:
    - { name: NODE_NAME, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
    - { name: LABELS, value: {{ join "," $.Values.labels | quote }} }
{{- end }}

{{- define "aet.confined" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- /* It uses these once, to become nobody in the node's group, and so loses them. */ -}}
{{- define "aet.reader" -}}
{{ include "aet.confined" . }}
capabilities: { drop: [ALL], add: [SETUID, SETGID] }
{{- end }}

{{- define "aet.volumes" -}}
- { name: filesystems, hostPath: { path: /sys/fs, type: Directory } }
- { name: history, hostPath: { path: /var/lib/intel-aet, type: DirectoryOrCreate } }
{{- range list "follow" "record" "pods" }}
- { name: {{ . }}, hostPath: { path: /run/aet-{{ . }}, type: DirectoryOrCreate } }
{{- end }}
- name: credentials
  projected:
    sources:
      - serviceAccountToken: { path: token }
      - configMap: { name: kube-root-ca.crt }
{{- end }}
