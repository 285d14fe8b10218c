import { STAND_IN_LABEL } from '../gitops/names.ts';

/** What the stand-in's repository holds: the GitOps setup, which applies itself and then the shop. */
export const FLUX_SYSTEM = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: stand-in-git
  namespace: flux-system
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 1m
  url: https://stand-in.invalid/see-configmap-stand-in-git
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: flux-system
  namespace: flux-system
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 30s
  path: ./flux-system
  prune: true
  sourceRef: { kind: GitRepository, name: stand-in-git }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 10s
  path: ./apps
  prune: true
  sourceRef: { kind: GitRepository, name: stand-in-git }
`;

export const APPS = `apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: payment-gateway
  namespace: shop
stringData:
  account: shop-eu
  api-key: not-a-real-key
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: shop
data:
  CURRENCY: EUR
  FREE_SHIPPING_FROM: "50"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  labels: { app: checkout, tier: backend }
spec:
  selector:
    matchLabels: { app: checkout }
  template:
    metadata:
      labels: { app: checkout }
    spec:
      containers:
        - name: api
          image: shop/checkout:2.4.0
          env:
            - { name: REGION, value: eu-west }
          envFrom:
            - secretRef: { name: payment-gateway }
          ports:
            - containerPort: 8080
          resources:
            requests: { cpu: 250m, memory: 256Mi }
      tolerations:
        - { key: pool, operator: Exists }
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
  namespace: shop
spec:
  selector: { app: checkout }
  ports:
    - { name: http, port: 80, targetPort: 8080 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels: { app: storefront, tier: frontend }
spec:
  replicas: 2
  selector:
    matchLabels: { app: storefront }
  template:
    metadata:
      labels: { app: storefront }
    spec:
      nodeSelector: { pool: general }
      containers:
        - name: web
          image: shop/storefront:5.12.1
          envFrom:
            - configMapRef: { name: storefront }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: checkout
  namespace: shop
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: checkout }
  minReplicas: 6
  maxReplicas: 20
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: expire-carts
  namespace: shop
spec:
  schedule: "*/5 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: expire
              image: shop/checkout:2.4.0
              args: [expire-carts, --older-than=48h]
`;
