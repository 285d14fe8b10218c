import type { ObjectRef } from '#core/api/common.ts';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupOf, labelOf, refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { objectPath } from '#server/cluster/resources/objects.ts';
import { FLUX_GROUP } from './names.ts';
import { findObject } from './repository.ts';
import { isExempt, says } from './rules.ts';

/** An entry of `status.inventory`, where "_" separates the parts and so "__" stands for a name's ":". */
export function inventoryEntry(manifest: JsonObject): JsonObject {
  const { apiVersion, kind, namespace = '', name } = refOf(manifest);
  const id = [namespace, name.replaceAll(':', '__'), groupOf(apiVersion), kind].join('_');
  return { id, v: apiVersion.split('/').at(-1) ?? '' };
}

function refOfEntry(entry: Json): ObjectRef {
  const [, namespace, name = '', group, kind = ''] =
    /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(stringAt(entry, 'id') ?? '') ?? [];
  const apiVersion = [group, stringAt(entry, 'v')].filter(Boolean).join('/');
  return { apiVersion, kind, namespace: namespace || undefined, name: name.replaceAll('__', ':') };
}

/** Deletes what the Kustomization applied before and is not among `kept`. */
export async function prune(
  client: ClusterClient,
  kustomization: JsonObject,
  kept: JsonObject[],
): Promise<void> {
  if (dig(kustomization, 'spec', 'prune') !== true) return;
  const { name, namespace } = refOf(kustomization);
  const dropped = listAt(kustomization, 'status', 'inventory', 'entries').filter(
    (entry) => !kept.some(({ id }) => id === stringAt(entry, 'id')),
  );
  for (const ref of dropped.map(refOfEntry)) {
    const live = await findObject(client, ref);
    if (!live || isExempt(live) || says(live, 'prune', 'disabled')) continue;
    if (
      labelOf(live, `${FLUX_GROUP}/name`) !== name ||
      labelOf(live, `${FLUX_GROUP}/namespace`) !== namespace
    )
      continue;
    const body = { propagationPolicy: 'Background', preconditions: { uid: uidOf(live) } };
    await client.request({ method: 'DELETE', path: await objectPath(client, ref), body });
  }
}
