import { execFile } from 'node:child_process';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { diffManifests } from '#core/edit/diff.ts';
import { toPointer } from '#core/json/pointer.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import { binary } from './binaries.ts';
import { createChart } from './helm.ts';

// Hotfixes of what `helm create` makes, and of the idioms that other charts add.
const WORKER = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 0
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
      annotations:
        checksum/queue: {{ include (print $.Template.BasePath "/queue.yaml") . | sha256sum }}
    spec:
      {{- with .Values.worker.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      containers:
        - name: worker
          image: {{ .Values.worker.image.registry }}/{{ .Values.worker.image.repository }}:{{ .Values.worker.image.tag }}
          args:
            - --threads={{ .Values.worker.threads }}
            {{- range .Values.worker.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: FIXED
              value: chart
            {{- with .Values.worker.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        - name: helper
          image: busybox
          args:
            - run
            {{- with .Values.proxy }}
            - --proxy={{ . }}
            {{- end }}
            {{- with .Values.mirror }}
            - --mirror={{ . }}
            {{- end }}
          env:
            {{- range $name, $value := .Values.helperEnv }}
            - name: {{ $name }}
              value: {{ $value | quote }}
            {{- end }}
`;
const QUEUE =
  'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: queue\ndata:\n  depth: "{{ .Values.depth }}"\n  seed: {{ .Values.seed }}\n';
const DEFAULTS = `
depth: 10
proxy: ''
mirror: ''
helperEnv: {ZONE: a}
worker:
  image: {registry: registry.test, repository: shop/worker, tag: "1.0"}
  threads: 1
  extraArgs: []
  extraEnv: [{name: LEVEL, value: info}]
`;

const byName = (each = {}) => ({ keys: ['name'], each });
const fields = (named) => ({ fields: named });
const SHAPE = fields({
  spec: fields({ template: fields({ spec: fields({ containers: byName(fields({ env: byName() })) }) }) }),
});
const pod = (object) => object.spec.template.spec;
export const first = (object) => pod(object).containers[0];

/** Each with its object, and the key that a person would set. */
export const HOTFIXES = [
  ['replicas', 'shop', 'replicaCount', (o, n) => (o.spec.replicas = n)],
  ['a tag that was empty', 'shop', 'image.tag', (o, n) => (first(o).image = `nginx:1.${n}0`)],
  ['a whole image', 'shop', 'image.repository', (o, n) => (first(o).image = `registry.test:5000/web:${n}`)],
  ['a limit', 'shop', 'resources.limits.memory', (o, n) => (first(o).resources.limits.memory = `${n}Gi`)],
  ['new requests', 'shop', 'resources.requests', (o, n) => (first(o).resources.requests = { cpu: `${n}m` })],
  [
    'a field of a probe',
    'shop',
    'livenessProbe.periodSeconds',
    (o, n) => (first(o).livenessProbe.periodSeconds = n),
  ],
  ['a deleted probe', 'shop', 'readinessProbe', (o) => delete first(o).readinessProbe],
  [
    'an annotation',
    'shop',
    'podAnnotations',
    (o, n) => (o.spec.template.metadata.annotations = { 'a.b/c': `${n}` }),
  ],
  ['a label', 'shop', 'podLabels.tier', (o, n) => (o.spec.template.metadata.labels.tier = `t${n}`)],
  [
    'a toleration',
    'shop',
    'tolerations',
    (o, n) => (pod(o).tolerations = [{ key: `k${n}`, operator: 'Exists' }]),
  ],
  ['an unlisted value', 'worker', 'worker.priorityClassName', (o, n) => (pod(o).priorityClassName = `p${n}`)],
  ['a part of an argument', 'worker', 'worker.threads', (o, n) => (first(o).args[0] = `--threads=${n}`)],
  ['a new argument', 'worker', 'worker.extraArgs', (o, n) => first(o).args.push(`--retries=${n}`)],
  ['a variable in a list', 'worker', 'worker.extraEnv', (o, n) => (first(o).env[1].value = `v${n}`)],
  [
    'a new variable in a list',
    'worker',
    'worker.extraEnv',
    (o, n) => first(o).env.push({ name: 'N', value: `${n}` }),
  ],
  ['a deleted variable', 'worker', 'worker.extraEnv', (o) => first(o).env.splice(1, 1)],
  [
    'a new variable in a map',
    'worker',
    'helperEnv.A',
    (o, n) => pod(o).containers[1].env.unshift({ name: 'A', value: `${n}` }),
  ],
  ['an optional argument', 'worker', 'mirror', (o, n) => pod(o).containers[1].args.push(`--mirror=m${n}`)],
  ['a value under a checksum', 'queue', 'depth', (o, n) => (o.data.depth = `${n}00`)],
  ['a default', 'settings', 'unset', (o, n) => (o.data.fallback = `f${n}`)],
  ['one of two equal values', 'settings', 'whenFast', (o, n) => (o.data.branch = `b${n}`)],
  ["a subchart's value", 'cache', 'cache.size', (o, n) => (o.data.size = `s${n}`)],
];

/** The numbers that each hotfix is tried with. */
export const NUMBERS = fc.sample(fc.integer({ min: 3, max: 999 }), {
  seed: 18,
  numRuns: Number(process.env.KADASTRE_CHART_HOTFIXES ?? 1),
});

export async function createHotfixChart(folder: string) {
  const chart = await createChart(folder);
  await writeFile(join(chart, 'templates/worker.yaml'), WORKER);
  await writeFile(join(chart, 'templates/queue.yaml'), QUEUE);
  await appendFile(join(chart, 'values.yaml'), DEFAULTS);
  return chart;
}

export const named = (objects, name) =>
  objects.find(({ kind, metadata }) => metadata.name === name && /Deployment|ConfigMap/.test(kind));

export function fixBetween(before, object) {
  const changes = diffManifests(before, object, SHAPE).map(({ op, path, steps, after }) => ({
    op: op === 'add' || op === 'replace' ? 'set' : op,
    path,
    pointer: toPointer(steps),
    value: after,
  }));
  return { object, shape: SHAPE, changes };
}

/** The fix that `edit` makes of one of the objects. */
export function fixOf(objects, name, edit) {
  const object = structuredClone(named(objects, name));
  edit(object);
  return fixBetween(named(objects, name), object);
}

/** What Helm alone makes of these values files, without what moves by itself. */
export async function helmTemplate(chart: string, ...texts: string[]) {
  const files = texts.map((_, index) => `${chart}-${index}.yaml`);
  await Promise.all(files.map((file, index) => writeFile(file, texts[index])));
  const args = ['template', 'shop', chart, '--no-hooks', ...files.map((file) => `--values=${file}`)];
  const { stdout } = await promisify(execFile)(binary('helm'), args, { env: { HOME: join(chart, '..') } });
  return readYamlDocuments(stdout.replaceAll(/^( +(random|checksum\S*):).*/gm, '$1 moves')).map(
    ({ value }) => value,
  );
}
