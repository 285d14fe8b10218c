import type { KindRef } from '#core/api/common.ts';
import type { Relation } from '#core/api/related.ts';
import { valueAtSteps } from '#core/json/pointer.ts';
import { type Json, type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, groupOf, refOf } from '#core/object/identity.ts';
import { ownerReferencesOf } from '#core/object/owner-references.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { pullSecretsOf, referencesOfPodSpec } from './pod-references.ts';
import { namesAt, type Reference, used, valuesAt } from './reference.ts';
import { KINDS, POD_KINDS } from './workloads.ts';

interface Row {
  from: KindRef[];
  /** The kinds that these are searched for. `scalable` is any that may have replicas. */
  to: string[];
  /** It may name an object in another namespace. */
  crosses?: true;
  read: (object: JsonObject) => Reference[];
}

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const GATEWAY = { apiVersion: GATEWAY_API, kind: 'Gateway' };
const ROUTES = ['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((protocol) => ({
  apiVersion: GATEWAY_API,
  kind: `${protocol}Route`,
}));

/** Reads references of the form `{ apiVersion or group, kind, namespace, name }`, where all but the name may be left out. */
function typed(path: string, relation: Relation, usual: KindRef): Row['read'] {
  const apiVersionOf = (value: Json): string => {
    const group = stringAt(value, 'group');
    if (group === undefined) return stringAt(value, 'apiVersion') || usual.apiVersion;
    return group ? `${group}/v1` : 'v1';
  };
  return (object) =>
    valuesAt(object, path).map((value) => ({
      relation,
      port: relation === 'backend' ? numberAt(value, 'port') : undefined,
      to: {
        apiVersion: apiVersionOf(value),
        kind: stringAt(value, 'kind') || usual.kind,
        namespace: stringAt(value, 'namespace'),
        name: stringAt(value, 'name') ?? '',
      },
    }));
}

const inPodSpecs = (object: JsonObject): Reference[] =>
  podSpecsIn(object).flatMap((steps) => referencesOfPodSpec(valueAtSteps(object, steps) ?? null));

/** More than a cluster can hold Pods, so that a mistyped `replicas` costs nothing. */
const MOST_ORDINALS = 10_000;

/** The controller makes each claim as it gets to that Pod, so one that is not there yet is no fault. */
function templatedClaims(set: JsonObject): Reference[] {
  const start = numberAt(set, 'spec', 'ordinals', 'start') ?? 0;
  const length = Math.min(numberAt(set, 'spec', 'replicas') ?? 1, MOST_ORDINALS);
  return namesAt(set, 'spec.volumeClaimTemplates[].metadata.name').flatMap((template) =>
    Array.from({ length }, (_, index) => `${template}-${refOf(set).name}-${start + index}`).map((name) =>
      used('PersistentVolumeClaim', name, { via: 'claim-template' }, true),
    ),
  );
}

function ingressBackends(ingress: JsonObject): Reference[] {
  return (
    ['spec.defaultBackend.service', 'spec.rules[].http.paths[].backend.service']
      .flatMap((path) => valuesAt(ingress, path))
      // With this port, AWS's load balancer controller takes the name for that of an annotation.
      .filter((service) => stringAt(service, 'port', 'name') !== 'use-annotation')
      .map((service) => ({
        relation: 'backend',
        port: numberAt(service, 'port', 'number') ?? stringAt(service, 'port', 'name'),
        to: { ...KINDS.Service, name: stringAt(service, 'name') ?? '' },
      }))
  );
}

const certificates = typed('spec.listeners[].tls.certificateRefs[]', 'used', KINDS.Secret);

const autoscaler = (apiVersion: string, kind: string, path: string): Row => ({
  from: [{ apiVersion, kind }],
  to: ['scalable'],
  read: typed(path, 'scale-target', KINDS.Deployment),
});

/** Read forwards for what an object names, and backwards for the kinds that may name it. */
const REFERENCES: Row[] = [
  {
    from: POD_KINDS,
    to: ['ConfigMap', 'Secret', 'PersistentVolumeClaim', 'ServiceAccount'],
    read: inPodSpecs,
  },
  { from: [KINDS.StatefulSet], to: ['PersistentVolumeClaim'], read: templatedClaims },
  { from: [KINDS.ServiceAccount], to: ['Secret'], read: pullSecretsOf },
  { from: [KINDS.Ingress], to: ['Service'], read: ingressBackends },
  {
    from: [KINDS.Ingress],
    to: ['Secret'],
    read: (ingress) =>
      namesAt(ingress, 'spec.tls[].secretName').map((name) => used('Secret', name, { via: 'tls' })),
  },
  ...['spec.rules[].backendRefs[]', 'spec.rules[].filters[].requestMirror.backendRef'].map((path): Row => ({
    from: ROUTES,
    to: ['Service'],
    crosses: true,
    read: typed(path, 'backend', KINDS.Service),
  })),
  { from: ROUTES, to: ['Gateway'], crosses: true, read: typed('spec.parentRefs[]', 'gateway', GATEWAY) },
  {
    from: [GATEWAY],
    to: ['Secret'],
    crosses: true,
    read: (gateway) => certificates(gateway).map((reference) => ({ ...reference, use: { via: 'tls' } })),
  },
  autoscaler('autoscaling/v2', 'HorizontalPodAutoscaler', 'spec.scaleTargetRef'),
  autoscaler('autoscaling.k8s.io/v1', 'VerticalPodAutoscaler', 'spec.targetRef'),
  autoscaler('keda.sh/v1alpha1', 'ScaledObject', 'spec.scaleTargetRef'),
];

const ownersOf = (object: JsonObject): Reference[] =>
  ownerReferencesOf(object).map(({ apiVersion, kind, name, uid }) => ({
    to: { apiVersion, kind, name },
    uid,
    relation: 'owner',
  }));

/** Every object that this one names. A kind with no row is still read for Pod specs. */
export function referencesOf(object: JsonObject): Reference[] {
  const rows = REFERENCES.filter(({ from }) =>
    from.some((kind) => groupKindOf(kind) === groupKindOf(object)),
  );
  const { namespace } = refOf(object);
  return [ownersOf, ...(rows.length > 0 ? rows.map(({ read }) => read) : [inPodSpecs])]
    .flatMap((read) => read(object))
    .filter(({ to }) => to.name)
    .map((reference) => ({
      ...reference,
      to: { ...reference.to, namespace: reference.to.namespace || namespace },
    }));
}

/** The kinds whose objects may name this one, other than as their owner. */
export function kindsReferringTo(object: JsonObject): (KindRef & { crosses?: true })[] {
  const { apiVersion, kind, namespace } = refOf(object);
  const isScalable =
    numberAt(object, 'spec', 'replicas') !== undefined || (podSpecsIn(object).length > 0 && kind !== 'Pod');
  // Knative also has a Service, and Istio a Gateway.
  const isNamed = ['', groupOf(GATEWAY_API)].includes(groupOf(apiVersion));
  const rows = REFERENCES.filter(
    ({ to }) => namespace && ((isNamed && to.includes(kind)) || (isScalable && to.includes('scalable'))),
  );
  const kinds = rows.flatMap(({ from, crosses }) => from.map((each) => ({ ...each, crosses })));
  return [...new Map(kinds.map((each) => [each.kind, each])).values()];
}
