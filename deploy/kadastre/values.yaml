image:
  # Build it from the Dockerfile, and push it where your cluster can pull it.
  repository: kadastre
  # The chart's appVersion, if empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2
# What the header, the URLs and the config file call this cluster.
clusterName: in-cluster
# The namespace that the dashboard opens on.
startNamespace: default
basePath: /
readOnly: false
logLevel: info
# The host names that browsers use, besides that of the Ingress and localhost.
publicNames: []
# The content of Kadastre's config file.
config: {}
# How long a stopping replica keeps serving, while proxies learn that it is going.
shutdownDelaySeconds: 5

metrics:
  # On a port of the Pod that neither the Service nor the Ingress leads to. It asks for no token.
  enabled: true
  port: 9090

ingress:
  enabled: false
  host: ''
  className: ''
  annotations: {}
  # Tokens travel in every request. Leave this empty only if TLS is added elsewhere.
  tlsSecret: ''

# The CronJob that runs `kadastre resume --expired`. Without it, nothing ends a timed pause.
expiry:
  enabled: false
  schedule: '*/5 * * * *'
  # Confines the job and its rights to one namespace. Empty is all of them.
  namespace: ''
  # The job may get, list and patch these, by API group, and create Events. A timed pause on another kind stays
  # overdue until you add the kind. Set a group to null to take it out.
  kinds:
    core: [configmaps, services]
    apps: [daemonsets, deployments, replicasets, statefulsets]
    autoscaling: [horizontalpodautoscalers]
    batch: [cronjobs, jobs]
    networking.k8s.io: [ingresses]
    argoproj.io: [applications, rollouts]
    helm.toolkit.fluxcd.io: [helmreleases]
    kustomize.toolkit.fluxcd.io: [kustomizations]
    source.toolkit.fluxcd.io: [buckets, gitrepositories, helmcharts, helmrepositories, ocirepositories]

resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 1Gi }
podAnnotations: {}
nodeSelector: {}
tolerations: []
