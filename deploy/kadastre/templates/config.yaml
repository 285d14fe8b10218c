apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kadastre.name" . }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
data:
  config.yaml: {{ toYaml .Values.config | quote }}
