{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is needed when ingress.enabled is set" .Values.ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "kadastre.name" . }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ quote .Values.basePath }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "kadastre.name" . }}
                port: { name: http }
{{- end }}
