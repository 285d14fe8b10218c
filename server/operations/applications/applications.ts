import pMap from 'p-map';
import type {
  Application,
  ApplicationDetail,
  ApplicationList,
  ApplicationRef,
  Member,
} from '#core/api/applications.ts';
import { isFailure } from '#core/api/failure.ts';
import type { QueryOf } from '#core/api/routes.ts';
import type { Unread } from '#core/api/survey.ts';
import { withFetcher, withProblem } from '#core/applications/health.ts';
import { countsOf, worstFirst, worstMembersFirst } from '#core/applications/verdict.ts';
import { refId } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { assertNamespace, CONCURRENT_KINDS, unlessUnread } from '#server/cluster/resources/scan.ts';
import { knownProblems } from '#server/operations/health/tracker.ts';
import { type Catalogue, catalogueOf, CATALOGUES, type Entry } from './catalogues.ts';
import { readHealth } from './member-health.ts';

/** An entry with its contents, or with `unlisted` in its application. */
type Opened = Entry & { members?: Awaited<ReturnType<Entry['contents']>>['members'] };

async function open(entry: Entry): Promise<Opened> {
  try {
    const { members, standing } = await entry.contents();
    return { ...entry, application: { ...entry.application, ...standing }, members };
  } catch (error) {
    if (!isFailure(error) || error.code === 'credentials') throw error;
    return { ...entry, application: { ...entry.application, unlisted: error.message } };
  }
}

/** The members of all are read together, as they are mostly of the same few kinds. */
async function withHealth(
  client: ClusterClient,
  opened: Opened[],
  signal?: AbortSignal,
): Promise<{ application: Application; members: Member[] }[]> {
  const unseen = opened.flatMap(({ members = [] }) => members).filter((each) => !('state' in each));
  const health = await readHealth(
    client,
    [...unseen.map(({ ref }) => ref), ...opened.flatMap(({ fetcher }) => fetcher ?? [])],
    signal,
  );
  const problems = new Map(knownProblems(client).map((problem) => [refId(problem.object), problem]));
  return opened.map(({ application, members: listed, fetcher }) => {
    const members = (listed ?? []).map((each) => {
      const id = refId(each.ref);
      const read = 'state' in each ? each : health.get(id);
      return withProblem(read ?? { ...each, state: 'unread' }, problems.get(id));
    });
    const standing = withFetcher(application, fetcher && health.get(refId(fetcher)));
    return { application: { ...application, ...standing, counts: listed && countsOf(members) }, members };
  });
}

/** From the whole cluster, since any may deploy into the namespace. Failing that, from the namespace alone. */
async function entriesOf(
  client: ClusterClient,
  { kind: { kind }, list }: Catalogue,
  namespace: string | undefined,
  unread: Unread[],
): Promise<Entry[]> {
  const gaps: Unread[] = [];
  const read = (where?: string): Promise<Entry[] | undefined> =>
    unlessUnread(
      `${kind}s`,
      () => list(client, where),
      (gap) => gaps.unshift(gap),
    );
  const all = await read();
  const [gap] = gaps;
  if (!gap) return all ?? [];
  const near = namespace && gap.forbidden ? await read(namespace) : undefined;
  unread.push(near ? { ...gap, what: `${gap.what} outside ${namespace}` } : (gaps[0] ?? gap));
  return near ?? [];
}

function inManagementCluster({ management }: ClusterClient): Unread[] {
  if (!management) return [];
  const what = `applications in ${management.context}`;
  return [
    { what, forbidden: false, message: 'Some may deploy to this cluster. They are listed in that context.' },
  ];
}

export async function listApplications(
  client: ClusterClient,
  { namespace, members }: QueryOf<'GET /applications'>,
  signal?: AbortSignal,
): Promise<ApplicationList> {
  if (namespace) await assertNamespace(client, namespace, signal);
  const unread = inManagementCluster(client);
  const found = (
    await Promise.all(CATALOGUES.map((each) => entriesOf(client, each, namespace, unread)))
  ).flat();
  const made = new Set(found.flatMap(({ makes }) => (makes ? [refId(makes)] : [])));
  const entries = found.filter(({ application }) => !made.has(refId(application.ref)));
  const isHere = (entry: Opened): boolean =>
    !namespace ||
    entry.application.ref.namespace === namespace ||
    entry.namespaces.includes(namespace) ||
    !!entry.members?.some(({ ref }) => ref.namespace === namespace);
  unread.sort((a, b) => a.what.localeCompare(b.what));
  if (members === 'false')
    return { applications: worstFirst(entries.filter(isHere).map(({ application }) => application)), unread };

  const candidates = entries.filter((entry) => isHere(entry) || entry.isOpaque);
  const opened = await pMap(candidates, open, { concurrency: CONCURRENT_KINDS, signal });
  const judged = await withHealth(client, opened.filter(isHere), signal);
  return { applications: worstFirst(judged.map(({ application }) => application)), unread };
}

export async function readApplication(
  client: ClusterClient,
  ref: ApplicationRef,
  signal?: AbortSignal,
): Promise<ApplicationDetail> {
  const entry = await open(await catalogueOf(ref).get(client, ref));
  const [{ application, members } = { ...entry, members: [] }] = await withHealth(client, [entry], signal);
  return { ...application, members: worstMembersFirst(members), run: entry.run };
}
