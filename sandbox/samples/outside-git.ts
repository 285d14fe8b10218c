export const CLIENT_SIDE_APPLIED = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
  namespace: shop
  labels: { app: mailer }
spec:
  replicas: 1
  selector:
    matchLabels: { app: mailer }
  template:
    metadata:
      labels: { app: mailer }
    spec:
      containers:
        - name: worker
          image: shop/mailer:1.9.3
          env:
            - { name: BATCH_SIZE, value: "100" }
`;

/** A second applier, which agrees with Git and so shares the field. */
export const PLATFORM_DEFAULTS = `apiVersion: apps/v1
kind: Deployment
metadata: { name: checkout, namespace: shop }
spec:
  template:
    spec:
      containers:
        - name: api
          env:
            - { name: REGION, value: eu-west }
`;

export const FORGOTTEN_EDIT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  labels: { debug: "true" }
`;

/** It asks for the tainted Node and does not tolerate it, so its Pod stays Pending. */
export const STUCK_ON_A_TAINT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: settlement
  namespace: shop
  labels: { app: settlement }
spec:
  replicas: 1
  selector:
    matchLabels: { app: settlement }
  template:
    metadata:
      labels: { app: settlement }
    spec:
      nodeSelector: { pool: payments }
      tolerations:
        - { key: maintenance, operator: Exists, effect: NoExecute, tolerationSeconds: 600 }
      containers:
        - name: worker
          image: shop/settlement:3.2.0
`;
