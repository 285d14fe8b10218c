import type { KindRef } from '#core/api/common.ts';
import { groupKindOf } from '#core/object/identity.ts';

const indent = (text: string, spaces: number): string => text.replaceAll(/^(?=.)/gm, ' '.repeat(spaces));

const SERVER = `containers:
  - name: app
    image: nginx:stable
    ports:
      - containerPort: 80
`;

const WORKLOAD = `spec:
  selector:
    matchLabels:
      app: example
  template:
    metadata:
      labels:
        app: example
    spec:
${indent(SERVER, 6)}`;

const JOB = `spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: job
          image: busybox:stable
          command: [echo, hello]
`;

const SERVICE = `spec:
  selector:
    app: example
  ports:
    - port: 80
`;

/** By group and kind. */
export const STARTER_BODIES: Record<string, string> = {
  '/ConfigMap': 'data:\n  key: value\n',
  '/Secret': 'stringData:\n  key: value\n',
  '/Pod': `spec:\n${indent(SERVER, 2)}`,
  '/Service': SERVICE,
  'apps/Deployment': WORKLOAD,
  'apps/StatefulSet': WORKLOAD,
  'apps/DaemonSet': WORKLOAD,
  'batch/Job': JOB,
  'batch/CronJob': `spec:\n  schedule: "0 3 * * *"\n  jobTemplate:\n${indent(JOB, 4)}`,
};

/** A text to start a new object from. It names no namespace, so that the chosen one applies. */
export function starterText({ apiVersion, kind }: KindRef, name?: string): string {
  const body = STARTER_BODIES[groupKindOf({ apiVersion, kind })] ?? '';
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name ? JSON.stringify(name) : 'example'}\n${body}`;
}
