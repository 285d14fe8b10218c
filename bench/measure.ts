import pMap from 'p-map';
import type { ClusterClient } from '#server/cluster/client.ts';
import { openContexts } from '#server/cluster/contexts.ts';

/** A client of the sandbox that the run started. */
export function sandboxClient(): ClusterClient {
  return openContexts({ kubeconfig: process.env.KADASTRE_E2E_KUBECONFIG ?? '' }).client();
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function report(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** Fills a new namespace with ConfigMaps of 2 kB. */
export async function fillNamespace(client: ClusterClient, namespace: string, count: number): Promise<void> {
  const namespaces = ['api', 'v1', 'namespaces'];
  await client.request({ method: 'POST', path: namespaces, body: { metadata: { name: namespace } } });
  const create = async (index: number): Promise<void> => {
    await client.request({
      method: 'POST',
      path: [...namespaces, namespace, 'configmaps'],
      body: { metadata: { name: `map-${String(index).padStart(6, '0')}` }, data: { text: 'x'.repeat(2000) } },
    });
  };
  await pMap(Array(count).keys(), create, { concurrency: 32 });
}
