import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { binary } from './binaries.ts';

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
