import type { KindRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import type { Unread } from '#core/api/survey.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';

export interface Kind extends KindRef {
  clusterScoped?: boolean;
  fieldSelector?: string;
  /** All that can go wrong with it is that its deletion is stuck. */
  metadataOnly?: boolean;
  /** It has no status subresource, so it may be a large report with nothing to judge. */
  mayLackStatus?: boolean;
  /** It is read in all other namespaces, for the applications that deploy into this one. */
  deployingInto?: string;
}

export const POD: Kind = { apiVersion: 'v1', kind: 'Pod' };
export const REPLICA_SET: Kind = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };
export const WARNINGS: Kind = { apiVersion: 'v1', kind: 'Event', fieldSelector: 'type=Warning' };
export const WORKLOADS: Kind[] = ['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) => ({
  apiVersion: 'apps/v1',
  kind,
}));

export const BUILT_IN: Kind[] = [
  ...WORKLOADS,
  POD,
  REPLICA_SET,
  WARNINGS,
  { apiVersion: 'batch/v1', kind: 'Job' },
  { apiVersion: 'batch/v1', kind: 'CronJob' },
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
  { apiVersion: 'v1', kind: 'Node', clusterScoped: true },
  { apiVersion: 'v1', kind: 'Namespace', clusterScoped: true },
];

/** These often carry finalizers. They change too seldom in a way that matters to be worth a watch. */
export const FINALIZED: Kind[] = [
  { apiVersion: 'v1', kind: 'ConfigMap' },
  { apiVersion: 'v1', kind: 'Service' },
  { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' },
  { apiVersion: 'v1', kind: 'PersistentVolume', clusterScoped: true },
  { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', clusterScoped: true },
].map((kind) => ({ ...kind, metadataOnly: true }));

export const isCustom = ({ apiVersion, kind }: KindRef): boolean => !isBuiltIn({ apiVersion, kind });

/** Whether objects of this kind can have a health of their own, besides a stuck deletion. */
export const isJudged = (wanted: KindRef): boolean =>
  isCustom(wanted) || BUILT_IN.some((each) => each !== WARNINGS && each.kind === wanted.kind);

export function inScope(kinds: Kind[], namespace: string | undefined): Kind[] {
  if (!namespace) return kinds;
  const own = kinds.filter(({ clusterScoped }) => !clusterScoped);
  const applications = own.filter((kind) => reconcilerTypeOf(kind)?.application);
  return [...own, ...applications.map((kind) => Object.assign({ deployingInto: namespace }, kind))];
}

/** Where a kind is read, in a look at this namespace. */
export const namespaceFor = ({ deployingInto }: Kind, namespace: string | undefined): string | undefined =>
  deployingInto ? undefined : namespace;

/** What cannot be watched is computed when asked for, as metrics are, and has no conditions. */
const isStored = ({ verbs }: Resource): boolean => verbs.includes('list') && verbs.includes('watch');

/** The custom kinds, and the APIs that did not say which kinds they have. */
export async function customKinds(client: ClusterClient): Promise<{ kinds: Kind[]; unread: Unread[] }> {
  const { resources, failures } = await discover(client, { fresh: true });
  return {
    kinds: resources
      .filter((resource) => isCustom(resource) && isStored(resource))
      .map(({ apiVersion, kind, namespaced, subresources }) => ({
        apiVersion,
        kind,
        clusterScoped: !namespaced,
        mayLackStatus: !subresources.includes('status'),
      })),
    unread: failures.map(({ apiVersion, message }) => ({ what: apiVersion, forbidden: false, message })),
  };
}
