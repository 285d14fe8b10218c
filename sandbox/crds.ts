import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { until } from './until.ts';

/** Applies a CustomResourceDefinition, and waits until its kind is served. */
export async function installCrd(client: ClusterClient, crd: JsonObject, manager: string): Promise<void> {
  await applyObject(client, crd, { manager, force: true });
  const group = stringAt(crd, 'spec', 'group') ?? '';
  const { kind = '', plural = '' } = dig(crd, 'spec', 'names') as Record<string, string>;
  const served = listAt(crd, 'spec', 'versions').filter((version) => dig(version, 'served'));
  for (const version of served.map((entry) => stringAt(entry, 'name') ?? '')) {
    await until(`${kind} to be served`, async () => {
      await client.request({ path: ['apis', group, version, plural], query: { limit: '1' } });
      await findResource(client, { apiVersion: `${group}/${version}`, kind });
    });
  }
}
