import type { ObjectRef } from '#core/api/common.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';

export type TieId =
  | 'controller'
  | 'flux-kustomization'
  | 'flux-helmrelease'
  | 'flux-operator'
  | 'argocd'
  | 'helm'
  | 'k3s-addon'
  | 'autoscaler';

export type Named = ObjectRef & {
  uid?: string;
  /** The mark may have another meaning, so it counts only if the reconciler is found. */
  guess?: boolean;
};

/** A way in which an object is bound to what reconciles it. */
export interface Tie {
  id: TieId;
  /** The reconciler that the object's marks name. An autoscaler leaves none. */
  find?(object: JsonObject): Named | undefined;
  /** The field manager under which the reconciler applies. */
  manager?: string;
  /** Where the reconciler says how often it runs. */
  interval?: string;
  /** An annotation of the reconciler that makes it run at once when its value changes. */
  wakeAnnotation?: string;
  /** For a kind that can run in a management cluster: whether this one applies to another cluster. */
  reachesOut?(reconciler: JsonObject): boolean;
  /** The reconciler is not an API object, so there is nothing to read or to link to. */
  objectless?: true;
}

export const FLUX_GROUP = 'kustomize.toolkit.fluxcd.io';
const FLUX_HELM_GROUP = 'helm.toolkit.fluxcd.io';
const OPERATOR_GROUP = 'fluxcd.controlplane.io';
const FLUX_WAKE = 'reconcile.fluxcd.io/requestedAt';

/** Controllers copy marks to what they generate: a Service's labels, a Deployment's annotations. */
export function hasCopiedMarks(object: JsonObject, { manager }: Tie): boolean {
  const generated = object.kind === 'Endpoints' || controllerOf(object) !== undefined;
  return generated && !entriesOf(object).some((entry) => entry.manager === manager);
}

function labelled(object: JsonObject, prefix: string, apiVersion: string, kind: string): Named | undefined {
  const name = labelOf(object, `${prefix}/name`);
  const namespace = labelOf(object, `${prefix}/namespace`);
  return name && namespace ? { apiVersion, kind, namespace, name } : undefined;
}

const helmReleaseOf = (object: JsonObject): Named | undefined =>
  labelled(object, FLUX_HELM_GROUP, `${FLUX_HELM_GROUP}/v2`, 'HelmRelease');

/** "name", or "namespace_name" for one outside Argo CD's own namespace. */
function application(instance: string): Named | undefined {
  const [name, namespace] = instance.split('_').toReversed();
  return name ? { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', namespace, name } : undefined;
}

function applicationOf(object: JsonObject): Named | undefined {
  const id = annotationOf(object, 'argocd.argoproj.io/tracking-id');
  if (id === undefined) {
    const named = application(labelOf(object, 'app.kubernetes.io/instance') ?? '');
    return named && { ...named, guess: true };
  }
  const [, instance = '', groupKind, namespace, name] = /^([^:]+):([^:]+):([^/]*)\/(.+)$/.exec(id) ?? [];
  const own = refOf(object);
  // The id of a cluster-scoped object holds the Application's destination namespace.
  const isThisObject =
    groupKind === groupKindOf(object) && name === own.name && (!own.namespace || namespace === own.namespace);
  return isThisObject ? application(instance) : undefined;
}

function releaseOf(object: JsonObject): Named | undefined {
  const name = annotationOf(object, 'meta.helm.sh/release-name');
  const namespace = annotationOf(object, 'meta.helm.sh/release-namespace');
  // Flux installs through Helm, which leaves its own marks too.
  if (!name || helmReleaseOf(object)) return undefined;
  return { apiVersion: 'helm.sh/v3', kind: 'Helm release', namespace, name };
}

function addonOf(object: JsonObject): Named | undefined {
  const [gvk, namespace, name] = ['gvk', 'namespace', 'name'].map((key) =>
    annotationOf(object, `objectset.rio.cattle.io/owner-${key}`),
  );
  if (!name || gvk !== 'k3s.cattle.io/v1, Kind=Addon') return undefined;
  return { apiVersion: 'k3s.cattle.io/v1', kind: 'Addon', namespace, name };
}

const FLUX_RECONCILER = {
  interval: '/spec/interval',
  wakeAnnotation: FLUX_WAKE,
  reachesOut: (reconciler: JsonObject): boolean => dig(reconciler, 'spec', 'kubeConfig') !== undefined,
};

export const TIES: readonly Tie[] = [
  { id: 'controller', find: controllerOf },
  {
    id: 'flux-kustomization',
    find: (object) => labelled(object, FLUX_GROUP, `${FLUX_GROUP}/v1`, 'Kustomization'),
    manager: 'kustomize-controller',
    ...FLUX_RECONCILER,
  },
  { id: 'flux-helmrelease', find: helmReleaseOf, manager: 'helm-controller', ...FLUX_RECONCILER },
  {
    id: 'flux-operator',
    find: (object) =>
      labelled(object, `resourceset.${OPERATOR_GROUP}`, `${OPERATOR_GROUP}/v1`, 'ResourceSet') ??
      labelled(object, OPERATOR_GROUP, `${OPERATOR_GROUP}/v1`, 'FluxInstance'),
    manager: 'flux-operator',
    interval: `/metadata/annotations/${OPERATOR_GROUP}~1reconcileEvery`,
    wakeAnnotation: FLUX_WAKE,
  },
  {
    id: 'argocd',
    find: applicationOf,
    manager: 'argocd-controller',
    reachesOut: (app) =>
      stringAt(app, 'spec', 'destination', 'server') !== 'https://kubernetes.default.svc' &&
      stringAt(app, 'spec', 'destination', 'name') !== 'in-cluster',
  },
  { id: 'helm', find: releaseOf, manager: 'helm', objectless: true },
  { id: 'k3s-addon', find: addonOf },
  { id: 'autoscaler' },
];

/** The ties that the object's own marks claim, before any reconciler is looked for. */
export const markedTies = (object: JsonObject): Tie[] =>
  TIES.filter((tie) => tie.find?.(object) && (tie.id === 'controller' || !hasCopiedMarks(object, tie)));
