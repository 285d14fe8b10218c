// The shop's manifests. A base holds them with small values, and an overlay brings them to those of production.

const BASE = {
  checkoutImage: 'shop/checkout',
  jobImage: 'shop/expire-carts',
  storefrontImage: 'shop/storefront',
  storefrontReplicas: 1,
  cpu: '50m',
  memory: '64Mi',
  minReplicas: 1,
  maxReplicas: 2,
  searchLimit: '1Gi',
};

const PRODUCTION: typeof BASE = {
  checkoutImage: 'shop/checkout:2.4.0',
  jobImage: 'shop/checkout:2.4.0',
  storefrontImage: 'shop/storefront:5.12.1',
  storefrontReplicas: 2,
  cpu: '250m',
  memory: '256Mi',
  minReplicas: 6,
  maxReplicas: 20,
  searchLimit: '256Mi',
};

export type ShopFile = `${'payment-gateway' | 'checkout' | 'storefront' | 'search' | 'expire-carts'}.yaml`;

const manifests = (values: typeof BASE): Record<ShopFile, string> => ({
  'payment-gateway.yaml': `apiVersion: v1
kind: Secret
metadata:
  name: payment-gateway
stringData:
  account: shop-eu
  api-key: not-a-real-key
`,
  'checkout.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  labels:
    app: checkout
    tier: backend
spec:
  # No replicas here: they are the autoscaler's.
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: api
          image: ${values.checkoutImage}
          env:
            - name: REGION
              value: eu-west
          envFrom:
            - secretRef:
                name: payment-gateway
          ports:
            - containerPort: 8080
          resources:
            requests:
              cpu: ${values.cpu}
              memory: ${values.memory}
      tolerations:
        - key: pool
          operator: Exists
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
spec:
  selector:
    app: checkout
  ports:
    - name: http
      port: 80
      targetPort: 8080
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: checkout
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: checkout
  minReplicas: ${values.minReplicas}
  maxReplicas: ${values.maxReplicas}
`,
  'storefront.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
data:
  CURRENCY: EUR
  FREE_SHIPPING_FROM: "50"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  labels:
    app: storefront
    tier: frontend
spec:
  replicas: ${values.storefrontReplicas}
  selector:
    matchLabels:
      app: storefront
  template:
    metadata:
      labels:
        app: storefront
    spec:
      nodeSelector:
        pool: general
      containers:
        - name: web
          image: ${values.storefrontImage}
          envFrom:
            - configMapRef:
                name: storefront
`,
  // Its tag makes the simulated Nodes kill it under a limit of less than 512Mi.
  'search.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  replicas: 2
  selector:
    matchLabels:
      app: search
  template:
    metadata:
      labels:
        app: search
    spec:
      containers:
        - name: engine
          image: shop/search:3.1-oom
          resources:
            limits:
              memory: ${values.searchLimit}
`,
  'expire-carts.yaml': `apiVersion: batch/v1
kind: CronJob
metadata:
  name: expire-carts
spec:
  schedule: "*/5 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: expire
              image: ${values.jobImage}
              args: [expire-carts, --older-than=48h]
`,
});

export const namespaceManifest = (name: string): string => `apiVersion: v1
kind: Namespace
metadata:
  name: ${name}
`;

export const BASE_FILES = manifests(BASE);

/** What Kustomize builds from the production overlay, for a machine that cannot run it. */
export const BUILT_SHOP = [
  namespaceManifest('shop'),
  ...Object.values(manifests(PRODUCTION)).map((text) =>
    text.replace(/^metadata:\n.*\n/gm, '$&  namespace: shop\n'),
  ),
].join('---\n');
