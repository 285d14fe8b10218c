import type { ObjectRef } from '#core/api/common.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { labelOf, refOf } from '#core/object/identity.ts';

export type TieId = 'flux-kustomization' | 'controller';

/** A way in which an object names what reconciles it. */
export interface Tie {
  id: TieId;
  find(object: JsonObject): (ObjectRef & { uid?: string }) | undefined;
  /** The field manager under which the reconciler applies. */
  manager?: string;
  /** Where the reconciler says how often it runs. */
  interval?: string;
  /** An annotation of the reconciler that makes it run at once when its value changes. */
  wakeAnnotation?: string;
}

export const FLUX_GROUP = 'kustomize.toolkit.fluxcd.io';
const FLUX_MANAGER = 'kustomize-controller';

function controllerOf(object: JsonObject): ReturnType<Tie['find']> {
  const owner = listAt(object, 'metadata', 'ownerReferences').find(
    (ref) => member(ref, 'controller') === true,
  );
  if (owner === undefined) return undefined;
  return {
    apiVersion: stringAt(owner, 'apiVersion') ?? '',
    kind: stringAt(owner, 'kind') ?? '',
    namespace: refOf(object).namespace,
    name: stringAt(owner, 'name') ?? '',
    uid: stringAt(owner, 'uid'),
  };
}

/** Controllers copy labels to what they generate: a Service's go to its Endpoints and EndpointSlices. */
function hasCopiedLabels(object: JsonObject): boolean {
  const generated = object.kind === 'Endpoints' || controllerOf(object) !== undefined;
  return generated && !entriesOf(object).some(({ manager }) => manager === FLUX_MANAGER);
}

function kustomizationOf(object: JsonObject): ObjectRef | undefined {
  const name = labelOf(object, `${FLUX_GROUP}/name`);
  const namespace = labelOf(object, `${FLUX_GROUP}/namespace`);
  if (!name || !namespace || hasCopiedLabels(object)) return undefined;
  return { apiVersion: `${FLUX_GROUP}/v1`, kind: 'Kustomization', namespace, name };
}

export const TIES: readonly Tie[] = [
  { id: 'controller', find: controllerOf },
  {
    id: 'flux-kustomization',
    find: kustomizationOf,
    manager: FLUX_MANAGER,
    interval: '/spec/interval',
    wakeAnnotation: 'reconcile.fluxcd.io/requestedAt',
  },
];
