import type { ObjectRef } from '#core/api/common.ts';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';

// What an Application lists in `status.resources`.

function listed(app: JsonObject, keep: (resource: Json) => boolean): ObjectRef[] {
  return listAt(app, 'status', 'resources')
    .filter((resource) => keep(resource))
    .map((resource) => ({
      apiVersion: [stringAt(resource, 'group'), stringAt(resource, 'version') ?? 'v1']
        .filter(Boolean)
        .join('/'),
      kind: stringAt(resource, 'kind') ?? '',
      namespace: stringAt(resource, 'namespace') || undefined,
      name: stringAt(resource, 'name') ?? '',
    }));
}

const isHook = (resource: Json): boolean => dig(resource, 'hook') === true;
const hasLeftGit = (resource: Json): boolean => dig(resource, 'requiresPruning') === true;

export const trackedBy = (app: JsonObject): ObjectRef[] => listed(app, () => true);

export const awaitingPruning = (app: JsonObject): ObjectRef[] =>
  listed(app, (resource) => hasLeftGit(resource) && !isHook(resource));

/** The status also lists hooks, and what has left Git and waits to be pruned. Argo CD keeps neither in sync. */
export function resourcesOf(app: JsonObject): ObjectRef[] | undefined {
  if (dig(app, 'status', 'resources') === undefined) return undefined;
  return listed(app, (resource) => !isHook(resource) && !hasLeftGit(resource));
}
