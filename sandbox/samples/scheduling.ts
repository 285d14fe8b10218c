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
