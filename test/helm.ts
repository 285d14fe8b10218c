import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { binary } from './binaries.ts';

/** Installs these manifests with the real Helm. Its files go beside the sandbox's kubeconfig, and end with it. */
export async function installChart(
  kubeconfig: string,
  namespace: string,
  manifests: JsonObject[],
  name = 'shop',
) {
  const home = await mkdtemp(join(dirname(kubeconfig), 'helm-'));
  const chart = join(home, 'chart');
  const env = {
    HOME: home,
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_CONFIG_HOME: join(home, 'config'),
    HELM_DATA_HOME: join(home, 'data'),
  };
  await mkdir(join(chart, 'templates'), { recursive: true });
  await writeFile(join(chart, 'Chart.yaml'), stringifyJson({ apiVersion: 'v2', name, version: '1.0.0' }));

  /** Rejects with Helm's own words if the upgrade fails. */
  async function upgrade(flags: string[] = [], next = manifests) {
    await writeFile(
      join(chart, 'templates', 'all.yaml'),
      next.map((each) => stringifyJson(each)).join('\n---\n'),
    );
    const target = [`--kubeconfig=${kubeconfig}`, `--namespace=${namespace}`];
    await promisify(execFile)(binary('helm'), ['upgrade', '--install', name, chart, ...target, ...flags], {
      env,
    });
  }

  await upgrade();
  return { upgrade };
}
