import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { FindQuery, Found } from '#core/api/find.ts';
import type { Unread } from '#core/api/survey.ts';
import { refOf } from '#core/object/identity.ts';
import { kindsNamed } from '#core/object/kind-names.ts';
import { NAMES } from '#core/reconcilers/names.ts';
import { bestMatches } from '#core/text/best-matches.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { listPages } from '#server/cluster/resources/objects.ts';
import { within } from '#server/within.ts';

/** The likeliest first. Secrets are left out: listing them all is what an audit log raises an alarm for. */
const SEARCHED = [
  'Deployment.apps',
  'StatefulSet.apps',
  'DaemonSet.apps',
  'CronJob.batch',
  ...NAMES.flatMap(({ sidebar = {} }) => Object.values(sidebar).flat()),
  'Service',
  'Ingress.networking.k8s.io',
  'HTTPRoute.gateway.networking.k8s.io',
  'ConfigMap',
  'HorizontalPodAutoscaler.autoscaling',
  'PersistentVolumeClaim',
  'Node',
  'Job.batch',
  'Pod',
];

const LIMITS = { namesOfAKind: 5000, matches: 30, waitMs: 600, listMs: 15_000 };

interface Names {
  refs: ObjectRef[];
  /** Why there may be more. */
  gap?: Omit<Unread, 'what'>;
}

/** Long enough that the keystrokes of one search share their lists. */
const lists = createClientCache<Names>(20_000);

async function listNames(
  client: ClusterClient,
  resource: Resource,
  namespace: string | undefined,
  { namesOfAKind, listMs }: typeof LIMITS,
): Promise<Names> {
  const refs: ObjectRef[] = [];
  const signal = AbortSignal.timeout(listMs);
  const only = (why: string): Names => ({
    refs,
    gap: { forbidden: false, message: `Only the first ${refs.length.toLocaleString('en')}: ${why}.` },
  });
  try {
    for await (const page of listPages(client, resource, { namespace, metadataOnly: true, signal })) {
      for (const object of page) {
        if (refs.length === namesOfAKind) return only('there are too many');
        refs.push(refOf(object));
      }
    }
    return { refs };
  } catch (error) {
    if (signal.aborted) return only('the list is slow');
    if (!isFailure(error) || error.code === 'credentials') throw error;
    const forbidden = error.code === 'forbidden';
    return { refs, gap: { forbidden, message: forbidden ? 'No access.' : error.message } };
  }
}

/** In every namespace or, failing that, at least in the user's own. */
async function namesOf(
  client: ClusterClient,
  resource: Resource,
  home: string,
  limits: typeof LIMITS,
): Promise<Names> {
  const listedIn = (namespace?: string): Promise<Names> =>
    lists.get(client, `${resource.apiVersion} ${resource.kind} ${namespace ?? ''}`, () =>
      listNames(client, resource, namespace, limits),
    );
  const all = await listedIn();
  if (!all.gap || !resource.namespaced) return all;
  const own = await listedIn(home);
  if (own.gap) return all.refs.length > 0 ? all : own;
  const message = all.gap.forbidden ? `Only in ${home}.` : `In full only in ${home}. ${all.gap.message}`;
  return {
    refs: [...own.refs, ...all.refs.filter(({ namespace }) => namespace !== home)],
    gap: { ...all.gap, message },
  };
}

/** Answers within a moment, from the lists that have arrived. The others go on loading for the next request. */
export async function findByName(
  client: ClusterClient,
  { name, namespace: home = client.namespace }: FindQuery,
  limits = LIMITS,
): Promise<Found> {
  const { resources, failures } = await discover(client);
  const kinds = await Promise.all(
    kindsNamed(resources, SEARCHED).map(async (resource) => ({
      what: resource.kind,
      names: await within(limits.waitMs, namesOf(client, resource, home, limits)),
    })),
  );
  const refs = kinds.flatMap(({ names }) => names?.refs ?? []);
  const isHome = ({ namespace }: ObjectRef): number => Number(namespace === home);
  const matches = bestMatches(
    refs.toSorted((a, b) => isHome(b) - isHome(a)),
    name,
    (ref) => [ref.name],
  );
  const silent = failures.filter(({ apiVersion }) =>
    SEARCHED.some((each) => each.endsWith(`.${apiVersion.split('/')[0]}`)),
  );
  return {
    objects: matches.slice(0, limits.matches),
    total: matches.length,
    searched: kinds.filter(({ names }) => names && !names.gap).map(({ what }) => what),
    pending: kinds.filter(({ names }) => !names).map(({ what }) => what),
    unread: [
      ...kinds.flatMap(({ what, names }) => (names?.gap ? { what, ...names.gap } : [])),
      ...silent.map(({ apiVersion, message }) => ({ what: apiVersion, forbidden: false, message })),
    ],
  };
}
