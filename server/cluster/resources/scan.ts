import pMap from 'p-map';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import { groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from './discovery.ts';
import { getObject } from './objects.ts';

export const CONCURRENT_KINDS = 4;

interface Scope {
  /** With one, only the kinds that live in namespaces. */
  namespace?: string;
  /** What it must be possible to do to a kind, besides listing it. */
  verb: 'patch' | 'delete';
  fresh?: boolean;
}

const isEvent = ({ apiVersion, kind }: Resource): boolean =>
  kind === 'Event' && ['', 'events.k8s.io'].includes(groupOf(apiVersion));

/** Lists in a mistyped namespace succeed, and would pass for a clean result. */
export async function assertNamespace(
  client: ClusterClient,
  name: string,
  signal?: AbortSignal,
): Promise<void> {
  try {
    await getObject(client, { apiVersion: 'v1', kind: 'Namespace', name }, signal);
  } catch (error) {
    if (!isFailure(error, 'forbidden')) throw error;
  }
}

/** The kinds for a scan, never Events, and the APIs that did not say which kinds they have. */
export async function kindsToScan(
  client: ClusterClient,
  { namespace, verb, fresh }: Scope,
): Promise<{ kinds: Resource[]; unread: Unread[] }> {
  const { resources, failures } = await discover(client, { fresh });
  return {
    kinds: resources.filter(
      (each) =>
        !isEvent(each) &&
        (each.namespaced || !namespace) &&
        each.verbs.includes('list') &&
        each.verbs.includes(verb),
    ),
    unread: failures.map(({ apiVersion, message }) => ({ what: apiVersion, forbidden: false, message })),
  };
}

/** What has gone in the meantime is not missed. A refused credential ends the scan, as all else would fail. */
export async function unlessUnread<Value>(
  what: string,
  read: () => Promise<Value>,
  onUnread: (unread: Unread) => void,
): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!isFailure(error) || error.code === 'credentials') throw error;
    if (error.code !== 'not-found')
      onUnread({ what, forbidden: error.code === 'forbidden', message: error.message });
    return undefined;
  }
}

/** Reads a few kinds at a time. One that cannot be read is reported, and the rest carry on. */
export async function scanKinds<Value>(
  kinds: Resource[],
  read: (resource: Resource) => Promise<Value>,
  onUnread: (unread: Unread) => void,
): Promise<Value[]> {
  const values = await pMap(
    kinds,
    (resource) => unlessUnread(resource.kind, () => read(resource), onUnread),
    {
      concurrency: CONCURRENT_KINDS,
    },
  );
  return values.filter((value) => value !== undefined);
}
