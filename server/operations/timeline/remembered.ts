import { historyKindOf } from '#core/actions/kinds.ts';
import type { KindRef } from '#core/api/common.ts';
import { groupBy } from '#core/group-by.ts';
import type { Unread } from '#core/api/survey.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type JsonObject, numberAt } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { eventSelector } from '#core/object/selectors.ts';
import { markedTypes, parentsOf } from '#core/reconcilers/chain.ts';
import type { DeployContents } from '#core/reconcilers/deploy.ts';
import type { Lookup, Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { type Released, releasesOf, runsOf } from '#core/timeline/remembered/deploys.ts';
import type { Recollection } from '#core/timeline/remembered/recollection.ts';
import { rolloutEntries } from '#core/timeline/remembered/rollouts.ts';
import { WHO_REASON } from '#core/timeline/who.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { unlessUnread } from '#server/cluster/resources/scan.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { readRevisionRecords } from '#server/operations/objects/revisions.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { createWorkCache } from '#server/operations/source/work.ts';
import { rememberedByGit } from './remembered-git.ts';

const EVENT = { apiVersion: 'v1', kind: 'Event' };
const inApps = (kind: string): KindRef => ({ apiVersion: 'apps/v1', kind });
const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'].map(inApps);
const REVISION_RECORDS = ['ReplicaSet', 'ControllerRevision'].map(inApps);
/** What else of a namespace is followed to its reconciler. Their metadata is enough for that. */
const CONFIGURATION = [
  { apiVersion: 'v1', kind: 'ConfigMap' },
  { apiVersion: 'v1', kind: 'Service' },
  { apiVersion: 'batch/v1', kind: 'CronJob' },
  { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' },
];

const GIT_LOG = "Git's log";
const MOST_LOGS = 5;
const LOG_PATIENCE_MS = 15_000;

const contents = createWorkCache<DeployContents>(
  32 * 2 ** 20,
  ({ objects }) => stringifyJson(objects).length,
);

/** What the cluster and Git remember by themselves, with no recording. */
export interface Remembered {
  recollections: Recollection[];
  events: JsonObject[];
  unread: Unread[];
  /** Git's log is still being read. */
  pending?: boolean;
}

const remembersRuns = ({ deploys, readDeploys }: ReconcilerType): boolean => Boolean(deploys ?? readDeploys);

interface Member {
  object: JsonObject;
  parent: Parent;
}

/** The reads of one timeline. One that fails is noted, and the rest go on. */
class Memory {
  readonly unread = new Map<string, Unread>();
  readonly lookup: Lookup;
  readonly #client: ClusterClient;

  constructor(client: ClusterClient) {
    this.#client = client;
    this.lookup = remembering(lookupIn(client));
  }

  attempt<Value>(what: string, read: () => Promise<Value>): Promise<Value | undefined> {
    return unlessUnread(what, read, (unread) => this.unread.set(what, unread));
  }

  async list(kind: KindRef, where: Parameters<typeof listObjects>[2]): Promise<JsonObject[]> {
    return (await this.attempt(kind.kind, () => listObjects(this.#client, kind, where))) ?? [];
  }

  eventsOf(object: JsonObject): Promise<JsonObject[]> {
    const ref = refOf(object);
    return this.list(EVENT, { namespace: ref.namespace, fieldSelector: eventSelector(ref, uidOf(object)) });
  }

  async rollouts(workload: JsonObject, records: JsonObject[] = []): Promise<Recollection[]> {
    if (records.length === 0) return [];
    const shape = await shapeOf(this.#client, workload);
    return rolloutEntries(workload, records, shape).map((entry) => ({ entry }));
  }

  /** For a reader that does not ask again, so a log that is late counts as unread. */
  async commits(object: JsonObject): Promise<Recollection[]> {
    const parents = await parentsOf(object, this.lookup);
    const found = await this.attempt(GIT_LOG, () =>
      rememberedByGit(this.#client, object, parents, this.lookup, LOG_PATIENCE_MS),
    );
    // A commit that only touched the files would read as a write.
    if (found !== 'pending') return found?.filter(({ entry }) => entry.event !== 'note') ?? [];
    this.unread.set(GIT_LOG, {
      what: GIT_LOG,
      forbidden: false,
      message: 'Building its commits took too long.',
    });
    return [];
  }

  /** Each reconciler is asked once, for all of its members. */
  async deploys(members: Member[]): Promise<Recollection[]> {
    const deployed = members.filter(({ parent }) => remembersRuns(parent.type));
    const groups = groupBy(deployed, ({ parent }) => `${parent.context} ${describeRef(parent.ref)}`);
    const found = [...groups.values()].flatMap((group) =>
      group[0]
        ? this.#deploysOf(
            group[0].parent,
            group.map(({ object }) => object),
          )
        : [],
    );
    return (await Promise.all(found)).flat();
  }

  async #deploysOf(parent: Parent, objects: JsonObject[]): Promise<Recollection[]> {
    const { type, ref, object: reconciler } = parent;
    if (!reconciler) {
      const { state, message } = parent.unread;
      this.unread.set(describeRef(ref), {
        what: describeRef(ref),
        forbidden: state === 'forbidden',
        message,
      });
      return [];
    }
    const revisions = await this.#revisionsOf({ ...parent, object: reconciler, unread: undefined });
    if (!revisions.some((each) => each.contents))
      return runsOf(reconciler, type.manager, type.deploys?.(reconciler) ?? [], objects);
    const found = objects.map(async (object) =>
      releasesOf(object, type.manager, revisions, await shapeOf(this.#client, object)),
    );
    return (await Promise.all(found)).flat();
  }

  async #revisionsOf({ type, ref, object, context }: Parent & { object: JsonObject }): Promise<Released[]> {
    const lookup = (context && this.lookup.management?.()) || this.lookup;
    const what = `the revisions of ${nameOf(ref)}`;
    const deploys = await this.attempt(what, async () => type.readDeploys?.(object, lookup));
    return Promise.all(
      (deploys ?? []).map(async (deploy) => {
        const { id, readContents: run } = deploy;
        // Which values are secret depends on the reconciler's spec.
        const key = `${id} ${numberAt(object, 'metadata', 'generation')}`;
        const read = run && (() => contents.get({ client: this.#client, key, run }));
        return { ...deploy, contents: read && (await this.attempt(what, read)) };
      }),
    );
  }
}

export async function rememberedOfObject(
  client: ClusterClient,
  object: JsonObject,
  patienceMs?: number,
): Promise<Remembered> {
  const memory = new Memory(client);
  const kind = historyKindOf(refOf(object))?.kind;
  const [records, own, parents] = await Promise.all([
    kind ? memory.attempt(kind, () => readRevisionRecords(client, object)) : [],
    memory.eventsOf(object),
    parentsOf(object, memory.lookup),
  ]);
  // An autoscaler's ordinary Events say why it scaled.
  const scalers = parents.flatMap((parent) =>
    parent.type.role === 'autoscaler' && parent.object ? [parent.object] : [],
  );
  const [rollouts, deploys, git = [], ...scaling] = await Promise.all([
    memory.rollouts(object, records),
    memory.deploys(parents.map((parent) => ({ object, parent }))),
    memory.attempt(GIT_LOG, () => rememberedByGit(client, object, parents, memory.lookup, patienceMs)),
    ...scalers.map((scaler) => memory.eventsOf(scaler)),
  ]);
  const type = reconcilerTypeOf(refOf(object));
  const ownRuns = runsOf(object, type?.manager, type?.deploys?.(object) ?? [], []);
  return {
    recollections: [...rollouts, ...deploys, ...ownRuns, ...(git === 'pending' ? [] : git)],
    events: [...own, ...scaling.flat().filter(({ type }) => type === 'Normal')],
    unread: [...memory.unread.values()],
    pending: git === 'pending' || undefined,
  };
}

/** The workloads that were last rolled out, at or after this time. */
function lastRolledOut(workloads: JsonObject[], rollouts: Recollection[], since: string): JsonObject[] {
  const uids = rollouts
    .map(({ entry }) => entry)
    .filter(({ event, time }) => event === 'changed' && Date.parse(time) >= Date.parse(since))
    .toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time))
    .map(({ uid }) => uid);
  const latest = [...new Set(uids)].slice(0, MOST_LOGS);
  return workloads.filter((workload) => latest.includes(uidOf(workload)));
}

/**
 * The many Events of Pods and ReplicaSets are left out. Git's log takes builds for each object, so it is read only for
 * a few workloads that were rolled out after `gitSince`.
 */
export async function rememberedOfNamespace(
  client: ClusterClient,
  namespace: string,
  gitSince?: string,
): Promise<Remembered> {
  const memory = new Memory(client);
  const listAll = async (kinds: KindRef[], metadataOnly?: boolean): Promise<JsonObject[]> =>
    (await Promise.all(kinds.map((kind) => memory.list(kind, { namespace, metadataOnly })))).flat();
  const ofOthers = `involvedObject.kind!=Pod,involvedObject.kind!=ReplicaSet,reason!=${WHO_REASON}`;
  const [workloads, records, configuration, ...events] = await Promise.all([
    listAll(WORKLOADS),
    listAll(REVISION_RECORDS),
    listAll(CONFIGURATION, true),
    memory.list(EVENT, { namespace, fieldSelector: ofOthers }),
    memory.list(EVENT, { namespace, fieldSelector: `reason=${WHO_REASON}` }),
  ]);
  const recordsOf = groupBy(records, (record) => controllerOf(record)?.uid);
  const members = await Promise.all(
    [...workloads, ...configuration]
      .filter((object) => markedTypes(object).some(remembersRuns))
      .map(async (object) => (await parentsOf(object, memory.lookup)).map((parent) => ({ object, parent }))),
  );
  const rollouts = (
    await Promise.all(workloads.map((workload) => memory.rollouts(workload, recordsOf.get(uidOf(workload)))))
  ).flat();
  const found = await Promise.all([
    memory.deploys(members.flat()),
    ...(gitSince ? lastRolledOut(workloads, rollouts, gitSince) : []).map((workload) =>
      memory.commits(workload),
    ),
  ]);
  return {
    recollections: [...rollouts, ...found.flat()],
    events: events.flat(),
    unread: [...memory.unread.values()],
  };
}
