{{- if .Values.expiry.enabled }}
{{- $name := printf "%s-expiry" (include "kadastre.name" .) }}
{{- $within := .Values.expiry.namespace }}
{{- $role := ternary "ClusterRole" "Role" (empty $within) }}
{{- $roleName := printf "%s:%s" .Release.Namespace $name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata:
  name: {{ quote $roleName }}
  {{- with $within }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
rules:
  # To record on an object who ended its pause, and what that reverts.
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  {{- range $group, $resources := .Values.expiry.kinds }}
  {{- if $resources }}
  - apiGroups: [{{ ternary "" $group (eq $group "core") | quote }}]
    resources: {{ toJson $resources }}
    verbs: [get, list, patch]
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata:
  name: {{ quote $roleName }}
  {{- with $within }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ quote $roleName }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }} }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
spec:
  schedule: {{ quote .Values.expiry.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # The next run is the retry, and one that hangs must not hold it up for long.
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        metadata:
          labels:
            {{- include "kadastre.labels" . | nindent 12 }}
            app.kubernetes.io/component: expiry
        spec:
          {{- include "kadastre.pod" . | nindent 10 }}
          serviceAccountName: {{ $name }}
          restartPolicy: Never
          containers:
            - name: kadastre
              {{- include "kadastre.container" . | nindent 14 }}
              args:
                - resume
                - --expired
                - --config=/etc/kadastre/config.yaml
                {{- with $within }}
                - {{ print "--namespace=" . | quote }}
                {{- end }}
              volumeMounts:
                - { name: config, mountPath: /etc/kadastre, readOnly: true }
          volumes:
            - name: config
              configMap: { name: {{ include "kadastre.name" . }} }
{{- end }}
