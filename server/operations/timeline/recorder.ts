import { z } from 'zod';
import { type KindRef, type ObjectRef, objectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ReplyOf } from '#core/api/routes.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { groupKind, refId } from '#core/object/identity.ts';
import { isChurnKind } from '#core/timeline/churn.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findServed } from '#server/cluster/resources/discovery.ts';
import { assertNamespace, kindsToScan } from '#server/cluster/resources/scan.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { lookForFights } from '#server/operations/health/fights.ts';
import { witnesses } from '#server/operations/witnesses.ts';
import { within } from '#server/within.ts';
import { collectionId, type Host, RecordedCollection } from './recorder-collection.ts';
import { Coverage } from './recorder-coverage.ts';
import { LIMITS, planRecording } from './recorder-limits.ts';

/** Recording must not hold up a fix. */
const BASELINE_MS = 2000;
const NAMESPACE_BASELINE_MS = 20_000;
/** How often new kinds are looked for, and refused ones asked for again. */
const RESCAN_MS = 300_000;

const followed = z.object({ ref: objectRef, usedAt: z.number() });
type Followed = z.infer<typeof followed>;

/** An object's key among those that the record keeps. It is stored, so its form must not change. */
const storedKey = ({ name, namespace = '', ...kind }: ObjectRef): string =>
  `${namespace}/${groupKind(kind)}/${name}`;

/** Decides what one client records. */
class Recorder {
  readonly coverage: Coverage;
  readonly #client: ClusterClient;
  readonly #host: Host;
  readonly #listeners = new Set<(entries: TimelineEntry[]) => void>();
  /** Least recently used first. */
  readonly #objects = new Map<string, Followed>();
  /** The kinds to record in each. None until the cluster has said which it has. */
  readonly #namespaces = new Map<string, KindRef[]>();
  readonly #collections = new Map<string, RecordedCollection>();
  /** The namespaces that the store does not know of. */
  readonly #forThisRun = new Set<string>();
  /** The namespaces that were given up, and why. */
  readonly #dropped = new Map<string, string>();
  #limits = LIMITS;
  #timers: NodeJS.Timeout[] = [];
  #started: Promise<void> | undefined;
  /** What earlier runs recorded could not be looked up yet. */
  #awaitsStore = false;
  #stopped = false;

  constructor(client: ClusterClient) {
    this.#client = client;
    this.coverage = new Coverage(client, {
      objects: this.#objects,
      namespaces: this.#namespaces,
      collections: this.#collections,
      dropped: this.#dropped,
    });
    this.#host = {
      client,
      emit: (entries) => {
        client.record.append(entries);
        lookForFights(client);
        for (const listener of this.#listeners) listener(entries);
      },
      isCurrent: () => this.#isCurrent(),
      cover: () => this.coverage.cover(),
      onGrowth: () => this.#shed(),
    };
  }

  /** For a process that stays: goes on with what earlier runs recorded, and follows whatever the client writes. */
  start(limits = LIMITS): Promise<void> {
    if (this.#started) return this.#started;
    this.#limits = limits;
    witnesses.set(this.#client, (ref) => this.follow(ref));
    return (this.#started = this.#resume());
  }

  /** Resolves once the object's version is held, so that a write just after it is recorded. It never fails, or takes long. */
  async follow(ref: ObjectRef): Promise<void> {
    // What cannot be followed is left as a gap.
    await within(
      BASELINE_MS,
      this.#follow(ref).catch(() => {}),
    );
  }

  /** With `remember`, later runs record the namespace too. */
  async followNamespace(namespace: string, on: boolean, { remember = true } = {}): Promise<void> {
    await this.#started;
    if (on) await assertNamespace(this.#client, namespace);
    const kinds = on ? await this.#kindsIn(namespace) : undefined;
    if (on && !this.#namespaces.has(namespace) && this.#namespaces.size >= this.#limits.namespaces) {
      const names = listOf([...this.#namespaces.keys()]);
      throw new Failure(
        'invalid',
        `At most ${this.#limits.namespaces} namespaces are recorded at once. Stop one of ${names}.`,
      );
    }
    if (on) this.#dropped.delete(namespace);
    this.#setNamespace(namespace, kinds);
    if (remember) this.#client.record.keep('namespaces', namespace, on || undefined);
    if (on && !remember) this.#forThisRun.add(namespace);
    else this.#forThisRun.delete(namespace);
    await within(
      NAMESPACE_BASELINE_MS,
      Promise.all(this.coverage.collectionsIn(namespace).map((each) => each.baseline())),
    );
    // So that a command beside us does not find it unrecorded until the next save.
    this.coverage.vouchFor(namespace);
    if (!on || this.coverage.watchesIn(namespace).some((watch) => !watch?.trouble?.lasting)) return;
    await this.followNamespace(namespace, false, { remember });
    const why = this.#dropped.get(namespace);
    if (why) throw new Failure('too-large', why);
    throw new Failure(
      'forbidden',
      `You may not list and watch anything in ${namespace}, so it cannot be recorded.`,
    );
  }

  /** Calls the listener with the entries of each new version, until the function that it returns is called. */
  onEntries(listener: (entries: TimelineEntry[]) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Ends every watch for good, and stores where it stood. */
  async stop(): Promise<void> {
    if (this.#stopped) return;
    this.#stopped = true;
    witnesses.delete(this.#client);
    for (const timer of this.#timers) clearInterval(timer);
    for (const each of this.#collections.values()) each.caughtUp();
    this.#save();
    for (const each of this.#collections.values()) each.stop();
    await this.#client.record.flush();
  }

  async #resume(): Promise<void> {
    const { record } = this.#client;
    this.#awaitsStore = !(await record.isFound());
    if (this.#awaitsStore) return this.#plan();
    const [objects, namespaces] = await Promise.all([record.kept('followed'), record.kept('namespaces')]);
    const stored = [...objects.values()].flatMap((value) => followed.safeParse(value).data ?? []);
    const all = [...stored, ...this.#objects.values()].toSorted((a, b) => a.usedAt - b.usedAt);
    for (const each of all) {
      this.#objects.delete(refId(each.ref));
      this.#objects.set(refId(each.ref), each);
    }
    // Or the record's limit on age would end a recording that is still in use.
    for (const namespace of namespaces.keys()) record.keep('namespaces', namespace, true);
    await this.#takeUp(namespaces.keys());
  }

  /** For namespaces that were asked for before, so that nobody is there to hear of a failure. */
  async #takeUp(namespaces: Iterable<string>): Promise<void> {
    for (const namespace of namespaces) {
      if (!this.#namespaces.has(namespace) && this.#namespaces.size < this.#limits.namespaces)
        this.#namespaces.set(namespace, []);
    }
    await this.#rescan();
  }

  async #succeed(earlier: Recorder): Promise<void> {
    await earlier.stop();
    if (!earlier.#started) return;
    await this.start(earlier.#limits);
    for (const namespace of earlier.#forThisRun) this.#forThisRun.add(namespace);
    await this.#takeUp(earlier.#forThisRun);
  }

  async #follow(asked: ObjectRef): Promise<void> {
    await this.#started;
    const resource = await findServed(this.#client, asked);
    if (!resource || isChurnKind(resource)) return;
    const namespace = resource.namespaced ? asked.namespace || this.#client.namespace : undefined;
    const ref = {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      ...(namespace && { namespace }),
      name: asked.name,
    };
    const [id, use] = [refId(ref), { ref, usedAt: Date.now() }];
    const isNew = !this.#objects.delete(id);
    this.#objects.set(id, use);
    this.#client.record.keep('followed', storedKey(ref), use);
    if (isNew) this.#plan();
    await this.#collections.get(collectionId(ref))?.baseline(ref.name);
    if (isNew) this.coverage.coverObject(ref);
  }

  async #kindsIn(namespace: string): Promise<KindRef[]> {
    const { kinds } = await kindsToScan(this.#client, { namespace, verb: 'patch' });
    return kinds
      .filter((each) => each.verbs.includes('watch') && !isChurnKind(each))
      .map(({ apiVersion, kind }) => ({ apiVersion, kind }));
  }

  #setNamespace(namespace: string, kinds: KindRef[] | undefined): void {
    this.coverage.vouchFor(namespace);
    if (kinds) this.#namespaces.set(namespace, kinds);
    else this.#namespaces.delete(namespace);
    this.#plan();
  }

  async #rescan(): Promise<void> {
    for (const namespace of this.#namespaces.keys()) {
      // A cluster that does not answer is asked again at the next save.
      const kinds = await this.#kindsIn(namespace).catch(() => undefined);
      if (kinds && this.#namespaces.has(namespace)) this.#namespaces.set(namespace, kinds);
    }
    this.#plan();
  }

  /** Gives each collection the names that it must record, within the limits. */
  #plan(): void {
    if (!this.#isCurrent()) return;
    const { wanted, dropped } = planRecording(this.#namespaces, [...this.#objects.values()], this.#limits);
    for (const ref of dropped) this.#unfollow(ref);

    for (const [id, each] of this.#collections) {
      if (wanted.has(id)) continue;
      each.record(new Set(), false);
      this.#collections.delete(id);
    }
    for (const [id, { collection, names, all }] of wanted) {
      const each = this.#collections.get(id) ?? new RecordedCollection(this.#host, collection);
      this.#collections.set(id, each);
      each.record(names, all);
    }
    const hasWork = wanted.size > 0 || this.#namespaces.size > 0 || this.#awaitsStore;
    if (hasWork && this.#timers.length === 0) {
      this.#timers = [
        setInterval(() => this.#tick(), this.#limits.saveMs).unref(),
        setInterval(() => void this.#rescan().then(() => this.#retry()), RESCAN_MS).unref(),
      ];
    }
  }

  /** Over the limit on size, the largest collection goes, and with it its namespace. */
  #shed(): void {
    const all = [...this.#collections.values()];
    if (all.reduce((sum, { versions }) => sum + versions.size, 0) <= this.#limits.size) return;
    const { collection } = all.reduce((a, b) => (a.versions.size >= b.versions.size ? a : b));
    const { namespace = '' } = collection;
    if (this.#namespaces.has(namespace)) {
      this.#dropped.set(
        namespace,
        `${namespace} is not being recorded: with it, the recorded objects take more than ${this.#limits.size / 1e6} MB.`,
      );
      this.#setNamespace(namespace, undefined);
      return;
    }
    const oldest = [...this.#objects.values()].find(
      ({ ref }) => collectionId(ref) === collectionId(collection),
    );
    if (oldest) this.#unfollow(oldest.ref);
    this.#plan();
  }

  #unfollow(ref: ObjectRef): void {
    this.coverage.coverObject(ref);
    this.#objects.delete(refId(ref));
    this.#client.record.keep('followed', storedKey(ref), undefined);
  }

  #retry(): void {
    for (const each of this.#collections.values()) each.retry();
  }

  #tick(): void {
    if (!this.#isCurrent()) return;
    this.#shed();
    this.#save();
    if (this.#awaitsStore) void this.#resume();
    if ([...this.#namespaces.values()].some((kinds) => kinds.length === 0)) void this.#rescan();
  }

  #save(): void {
    this.coverage.cover();
    for (const each of this.#collections.values()) each.save();
  }

  /** A context that has changed may lead to another cluster, so its new client records afresh, into its own store. */
  #isCurrent(): boolean {
    if (this.#stopped) return false;
    try {
      const successor = successorOf(this.#client);
      if (successor === this.#client) return true;
      void recorderOf(successor).#succeed(this);
    } catch (error) {
      if (!isFailure(error)) throw error;
      void this.stop();
    }
    return false;
  }
}

const recorders = new WeakMap<ClusterClient, Recorder>();

export function recorderOf(client: ClusterClient): Recorder {
  const recorder = recorders.get(client) ?? new Recorder(client);
  recorders.set(client, recorder);
  return recorder;
}

export async function setRecording(
  client: ClusterClient,
  namespace: string,
  on: boolean,
): Promise<ReplyOf<'POST /timeline/recording'>> {
  const recorder = recorderOf(client);
  await recorder.followNamespace(namespace, on);
  return {
    recording: recorder.coverage.isRecording({ namespace }),
    warnings: recorder.coverage.warnings({ namespace }),
  };
}
