{{- $name := include "kadastre.name" . -}}
# No role is bound to it, and its token is never mounted.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "kadastre.serverLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "kadastre.serverLabels" . | nindent 8 }}
      annotations:
        checksum/config: {{ toYaml .Values.config | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "kadastre.pod" . | nindent 6 }}
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: false
      # After the delay, requests under way get 20 seconds.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 25 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "kadastre.serverLabels" . | nindent 14 }}
      containers:
        - name: kadastre
          {{- include "kadastre.container" . | nindent 10 }}
          args:
            - --team
            - --host=0.0.0.0
            - --port=8080
            - --config=/etc/kadastre/config.yaml
            - {{ print "--context=" .Values.clusterName | quote }}
            - {{ print "--namespace=" .Values.startNamespace | quote }}
            - {{ print "--base-path=" .Values.basePath | quote }}
            - --log-level={{ .Values.logLevel }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}
            {{- if .Values.ingress.enabled }}
            - {{ print "--public-name=" .Values.ingress.host | quote }}
            {{- end }}
            {{- range .Values.publicNames }}
            - {{ print "--public-name=" . | quote }}
            {{- end }}
            {{- if .Values.metrics.enabled }}
            - --metrics-port={{ .Values.metrics.port }}
            {{- end }}
            {{- if .Values.readOnly }}
            - --read-only
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
            {{- if .Values.metrics.enabled }}
            - { name: metrics, containerPort: {{ .Values.metrics.port }} }
            {{- end }}
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - { name: config, mountPath: /etc/kadastre, readOnly: true }
            - { name: cluster-ca, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
      volumes:
        - name: config
          configMap: { name: {{ $name }} }
        # The CA alone, where a Pod usually finds it beside a token.
        - name: cluster-ca
          configMap: { name: kube-root-ca.crt }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
spec:
  selector: {{- include "kadastre.serverLabels" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "kadastre.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "kadastre.serverLabels" . | nindent 6 }}
