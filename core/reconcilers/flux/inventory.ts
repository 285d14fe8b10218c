import type { ObjectRef } from '#core/api/common.ts';
import type { Forecast } from '#core/api/edit.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { holding } from '#core/readiness/conditions.ts';
import { type Marked, stays, unknown } from '#core/reconcilers/forecaster.ts';
import { isAmong } from '#core/reconcilers/orphans.ts';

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

/** A run that fails halfway leaves the old inventory, which lacks what that run created. */
export function asOrphan({ live, parent: { ref, object } }: Marked): Forecast | undefined {
  const inventory = object && inventoryOf(object);
  if (!object || !inventory || isAmong(inventory, live)) return undefined;
  const by = nameOf(ref);
  return holding(object, 'Ready')
    ? stays(
        `This object has the labels of ${by}, but is not in its inventory: Flux neither updates it nor creates it again.`,
      )
    : unknown(
        `${by} does not list this object, but its last run has not succeeded, so it may still apply it.`,
        by,
      );
}
