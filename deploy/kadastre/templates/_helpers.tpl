{{/* Short enough for the CronJob's suffix: its name may have 52 characters. */}}
{{- define "kadastre.name" -}}
{{- ternary .Release.Name (printf "%s-kadastre" .Release.Name) (contains "kadastre" .Release.Name) | trunc 45 | trimSuffix "-" -}}
{{- end }}

{{- define "kadastre.labels" -}}
app.kubernetes.io/name: kadastre
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "kadastre.serverLabels" -}}
{{ include "kadastre.labels" . }}
app.kubernetes.io/component: server
{{- end }}

{{/* What both Pods have in common. With the container's part, it meets the restricted Pod Security level. */}}
{{- define "kadastre.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- end }}

{{- define "kadastre.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}
