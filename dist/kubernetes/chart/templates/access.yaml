{{- /* SPDX-License-Identifier: GPL-2.0-only */ -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
automountServiceAccountToken: false
---
{{- $role := printf "%s-%s" .Release.Namespace .Release.Name | quote }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
rules:
  - { apiGroups: [""], resources: [pods], verbs: [watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }} }
subjects:
  - { kind: ServiceAccount, name: {{ .Release.Name | quote }}, namespace: {{ .Release.Namespace | quote }} }
{{- if not .Values.metrics.existingSecret }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
data:
  {{- /* An upgrade keeps it. */}}
  token: {{ lookup "v1" "Secret" .Release.Namespace .Release.Name | dig "data" "token" (randAlphaNum 32 | b64enc) | quote }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "aet.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "aet.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: metrics }]
      from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: {{ toJson (prepend .Values.metrics.fromNamespaces .Release.Namespace) }}
