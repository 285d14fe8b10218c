import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findOnPath } from '../binaries/on-path.ts';
import type { ControlPlane } from '../control-plane/control-plane.ts';
import type { Runtime } from '../controller.ts';
import { messageOf } from '../log.ts';
import { applyAll } from '../writes.ts';

const TIMEOUT_MS = 120_000;

const TEMPLATED = {
  name: '{{ .Release.Name }}',
  replicas: '{{ .Values.replicaCount }}',
  image: '{{ .Values.image.repository }}:{{ .Values.image.tag }}',
  maxMemory: '{{ .Values.maxMemory }}',
  port: '{{ .Values.port }}',
};

const RENDERED: typeof TEMPLATED = {
  name: 'cart-cache',
  replicas: '2',
  image: 'valkey/valkey:8.1',
  maxMemory: '512mb',
  port: '6379',
};

const manifests = (values: typeof TEMPLATED, metadata: string): string => `apiVersion: v1
kind: Service
metadata:
  name: ${values.name}
  ${metadata}
spec:
  clusterIP: None
  selector:
    app: ${values.name}
  ports:
    - name: cache
      port: ${values.port}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ${values.name}
  ${metadata}
spec:
  serviceName: ${values.name}
  replicas: ${values.replicas}
  selector:
    matchLabels:
      app: ${values.name}
  template:
    metadata:
      labels:
        app: ${values.name}
    spec:
      containers:
        - name: cache
          image: "${values.image}"
          args: [--maxmemory, "${values.maxMemory}"]
          ports:
            - name: cache
              containerPort: ${values.port}
`;

const CHART = {
  'Chart.yaml': 'apiVersion: v2\nname: cart-cache\nversion: 1.3.0\nappVersion: "8.1"\n',
  'values.yaml': `replicaCount: 1
image:
  repository: valkey/valkey
  tag: "8.1"
maxMemory: 64mb
port: 6379
`,
  'templates/cache.yaml': manifests(TEMPLATED, 'labels:\n    app.kubernetes.io/name: {{ .Chart.Name }}'),
};

/** The objects as Helm would leave them. */
export const CART_CACHE_LOOK_ALIKE = manifests(
  RENDERED,
  `namespace: shop
  labels: { app.kubernetes.io/name: cart-cache, app.kubernetes.io/managed-by: Helm }
  annotations: { meta.helm.sh/release-name: cart-cache, meta.helm.sh/release-namespace: shop }`,
);

type Place = Pick<ControlPlane, 'kubeconfig' | 'binaries'>;

/** A real Helm release, or where Helm cannot run, its objects alone. */
export async function installCartCache({ client, signal, log }: Runtime, place: Place): Promise<void> {
  try {
    await installRelease(place, signal);
  } catch (error) {
    log(
      `cart-cache only looks like a Helm release, so its lines will not lead to values. ${messageOf(error)}`,
    );
    await applyAll(client, CART_CACHE_LOOK_ALIKE, 'helm');
  }
}

async function installRelease({ kubeconfig, binaries }: Place, signal: AbortSignal): Promise<void> {
  const helm = findOnPath(['helm'], { PATH: binaries }) ?? findOnPath(['helm']);
  if (!helm) throw new Error('helm is not on PATH. Install it.');
  const home = join(dirname(kubeconfig), 'helm');
  const chart = join(home, 'cart-cache');
  await mkdir(join(chart, 'templates'), { recursive: true });
  for (const [name, text] of Object.entries(CHART)) await writeFile(join(chart, name), text);
  const values = `--set=replicaCount=${RENDERED.replicas},maxMemory=${RENDERED.maxMemory}`;
  const args = ['install', RENDERED.name, chart, values, '--namespace=shop', `--kubeconfig=${kubeconfig}`];
  // None of the user's variables: HELM_KUBEAPISERVER, for one, would send the release to another cluster.
  const env = { HOME: home, PATH: process.env.PATH };
  await promisify(execFile)(helm, args, { env, signal, timeout: TIMEOUT_MS });
}
