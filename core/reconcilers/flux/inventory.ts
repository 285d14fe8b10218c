import type { ObjectRef } from '#core/api/common.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';

/** An ID is "namespace_name_group_kind". A colon in the name, which RBAC allows, is written as "__". */
const ID = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/;

/** What a Flux object applied last. The HelmReleases of an older Flux keep no inventory. */
export function inventoryOf(reconciler: JsonObject): ObjectRef[] | undefined {
  if (dig(reconciler, 'status', 'inventory') === undefined) return undefined;
  return listAt(reconciler, 'status', 'inventory', 'entries').flatMap((entry) => {
    const [, namespace, name, group, kind] = ID.exec(stringAt(entry, 'id') ?? '') ?? [];
    if (!name || !kind) return [];
    const apiVersion = [group, stringAt(entry, 'v') ?? 'v1'].filter(Boolean).join('/');
    return [{ apiVersion, kind, namespace: namespace || undefined, name: name.replaceAll('__', ':') }];
  });
}
