import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupOf, labelOf, refOf } from '#core/object/identity.ts';
import { KUSTOMIZE_GROUP } from './common.ts';

const EXEMPTIONS = Object.entries({ prune: 'disabled', reconcile: 'disabled', ssa: 'ignore' });

function prunesWhenDeleted(kustomization: JsonObject): boolean {
  if (dig(kustomization, 'spec', 'suspend') === true) return false;
  const policy = stringAt(kustomization, 'spec', 'deletionPolicy') ?? 'MirrorPrune';
  return policy === 'MirrorPrune' ? dig(kustomization, 'spec', 'prune') === true : policy !== 'Orphan';
}

function inventoryId(object: JsonObject): string {
  const { apiVersion, kind, namespace = '', name } = refOf(object);
  return [namespace, name.replaceAll(':', '__'), groupOf(apiVersion), kind].join('_');
}

function isExempt(object: JsonObject): boolean {
  return EXEMPTIONS.some(([key, value]) =>
    [labelOf, annotationOf].some(
      (read) => read(object, `${KUSTOMIZE_GROUP}/${key}`)?.toLowerCase() === value,
    ),
  );
}

/** Those of the candidates that Flux deletes along with this Kustomization. */
export function prunedWith(kustomization: JsonObject, candidates: JsonObject[]): JsonObject[] {
  if (!prunesWhenDeleted(kustomization)) return [];
  const { name, namespace } = refOf(kustomization);
  const inventory = new Set(
    listAt(kustomization, 'status', 'inventory', 'entries').map((entry) => stringAt(entry, 'id')),
  );
  return candidates.filter(
    (object) =>
      // Flux leaves what another Kustomization has since taken over.
      labelOf(object, `${KUSTOMIZE_GROUP}/name`) === name &&
      labelOf(object, `${KUSTOMIZE_GROUP}/namespace`) === namespace &&
      inventory.has(inventoryId(object)) &&
      !isExempt(object),
  );
}
