import type { KindRef } from '#core/api/common.ts';
import { dig, isObject, type JsonObject, listAt, withValue } from '#core/json/value.ts';
import { groupKindOf, groupOf, labelOf } from '#core/object/identity.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { inventoryOf } from './inventory.ts';

// What the reconcilers of Flux and of the Flux Operator share.

export const KUSTOMIZE_GROUP = 'kustomize.toolkit.fluxcd.io';
export const WAKE_ANNOTATION = 'reconcile.fluxcd.io/requestedAt';

/** The reconciler that the labels PREFIX/name and PREFIX/namespace name. */
export function namedByLabels(object: JsonObject, prefix: string, kind: KindRef): ParentRef | undefined {
  const name = labelOf(object, `${prefix}/name`);
  const namespace = labelOf(object, `${prefix}/namespace`);
  return name && namespace ? { ...kind, namespace, name } : undefined;
}

/** A Kustomization and a HelmRelease are found, timed and woken alike. */
export function toolkitReconciler(kind: KindRef): Omit<ReconcilerType, 'forecaster'> {
  return {
    role: 'deployer',
    kinds: [kind],
    find: (object) => namedByLabels(object, groupOf(kind.apiVersion), kind),
    appliesRemotely: (reconciler) => dig(reconciler, 'spec', 'kubeConfig') !== undefined,
    members: inventoryOf,
    memberSelector: ({ name }) => `${groupOf(kind.apiVersion)}/name=${name}`,
    interval: '/spec/interval',
    wakeAnnotation: WAKE_ANNOTATION,
  };
}

/** Flux passes a built-in kind through its Go type, in which a Service's `targetPort` cannot be absent. So it sets that. */
export function normalise(manifest: JsonObject): JsonObject {
  const ports =
    groupKindOf(manifest) === '/Service' ? listAt(manifest, 'spec', 'ports').filter(isObject) : [];
  const filled = ports.map((port) => Object.assign({ targetPort: port.port ?? 0 }, port));
  return filled.length > 0 ? withValue(manifest, ['spec', 'ports'], filled) : manifest;
}
