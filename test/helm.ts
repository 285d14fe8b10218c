import { execFile } from 'node:child_process';
import { appendFile, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { binary, onHelm3 } from './binaries.ts';

/** The ways in which this run's Helm can upgrade. Helm 3 has no server-side apply, and no flag for it. */
export const UPGRADES = onHelm3
  ? [{ serverSide: false, flags: [] }]
  : [true, false].map((serverSide) => ({ serverSide, flags: [`--server-side=${serverSide}`] }));

/** The real Helm, in one namespace. Its files go beside the sandbox's kubeconfig, and end with it. */
export async function helmIn(kubeconfig: string, namespace: string) {
  const home = await mkdtemp(join(dirname(kubeconfig), 'helm-'));
  const env = {
    HOME: home,
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_CONFIG_HOME: join(home, 'config'),
    HELM_DATA_HOME: join(home, 'data'),
  };
  const target = [`--kubeconfig=${kubeconfig}`, `--namespace=${namespace}`];
  return {
    home,
    helm: (args: string[]) => promisify(execFile)(binary('helm'), [...args, ...target], { env }),
  };
}

const HARD_CASES = {
  'templates/settings.yaml': `
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: {{ .Values.colour }}
  twin: {{ .Values.twin }}
  fixed: blue
  shouted: {{ upper .Values.shouted }}
  random: {{ randAlphaNum 12 | quote }}
  checksum: {{ toJson .Values | sha256sum | quote }}
  fallback: {{ .Values.unset | default "plain" }}
  {{- if eq .Values.mode "fast" }}
  branch: {{ .Values.whenFast }}
  {{- else }}
  branch: {{ .Values.whenSlow }}
  {{- end }}
  {{- if not (has .Values.strict (list "a" "b")) }}{{ fail "strict must be a or b" }}{{ end }}
  dotted: {{ index .Values.keys "a.b/c" }}
  url: postgres://app:{{ .Values.password }}@db
`,
  'templates/_kept.tpl': `
{{- define "kept" -}}
{{ dig "data" "seed" .Values.seed (lookup "v1" "ConfigMap" .Release.Namespace "kept") }}
{{- end }}
`,
  'templates/kept.yaml': `
apiVersion: v1
kind: ConfigMap
metadata:
  name: kept
data:
  seed: {{ include "kept" . }}
`,
  'charts/cache/Chart.yaml': 'apiVersion: v2\nname: cache\nversion: 1.0.0\n',
  'charts/cache/values.yaml': 'size: small\n',
  'charts/cache/templates/cache.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cache\ndata:\n  size: {{ .Values.size }}\n',
};

const HARD_VALUES = `
colour: blue
twin: blue
shouted: loud
unset: ""
mode: fast
whenFast: same
whenSlow: same
strict: a
seed: first
password: ""
keys:
  a.b/c: dots
`;

/** What `helm create` makes, with a subchart and with templates that mislead a trace. */
export async function createChart(folder: string) {
  const chart = join(folder, 'shop');
  await promisify(execFile)(binary('helm'), ['create', chart], { env: { HOME: folder } });
  for (const [path, text] of Object.entries(HARD_CASES)) {
    await mkdir(dirname(join(chart, path)), { recursive: true });
    await writeFile(join(chart, path), text);
  }
  await appendFile(join(chart, 'values.yaml'), HARD_VALUES);
  await appendFile(join(chart, 'Chart.yaml'), '\ndependencies:\n  - { name: cache, version: 1.0.0 }\n');
  return chart;
}

/** Installs these manifests as a chart. */
export async function installChart(
  kubeconfig: string,
  namespace: string,
  manifests: JsonObject[],
  name = 'shop',
) {
  const { home, helm } = await helmIn(kubeconfig, namespace);
  const chart = join(home, 'chart');
  await mkdir(join(chart, 'templates'), { recursive: true });
  await writeFile(join(chart, 'Chart.yaml'), stringifyJson({ apiVersion: 'v2', name, version: '1.0.0' }));

  /** Rejects with Helm's own words if the upgrade fails. */
  async function upgrade(flags: string[] = [], next = manifests) {
    await writeFile(
      join(chart, 'templates', 'all.yaml'),
      next.map((each) => stringifyJson(each)).join('\n---\n'),
    );
    await helm(['upgrade', '--install', name, chart, ...flags]);
  }

  await upgrade();
  return { upgrade };
}
