import { EventEmitter, once } from 'node:events';
import { z } from 'zod';
import { isFailure } from '#core/api/failure.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import type { Json } from '#core/json/value.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { isSecret } from '#core/secrets/mask.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { type Collection, Reflector } from '#server/cluster/resources/reflector.ts';
import { shapeOfKind } from '#server/cluster/resources/shapes.ts';
import { Versions } from './recorder-versions.ts';
import { type Cursor, RecordingWatch, type Span } from './recorder-watch.ts';

/** Up to this many objects are watched by name, which spares us their neighbours. More share one watch. */
export const WATCHED_BY_NAME = 3;

// The keys of the watches that are not for one name. No name has a slash.
const ALL = '/all';
const SOME = '/some';

/** `names` and `count` say which versions were stored with it. Without them all, a watch cannot go on. */
const storedCursor = z.object({
  resourceVersion: z.string(),
  from: z.number(),
  to: z.number(),
  names: z.array(z.string()),
  count: z.number(),
});

export interface Host {
  client: ClusterClient;
  emit: (entries: TimelineEntry[]) => void;
  isCurrent: () => boolean;
  /** Stores the spans as they are now. */
  cover: () => void;
  /** More may be held than before. */
  onGrowth: () => void;
}

export const collectionId = ({ apiVersion, kind, namespace = '' }: Collection): string =>
  `${namespace}/${apiVersion}/${kind}`;

/** Records some or all objects of one kind in one namespace, with the fewest watches that will do. */
export class RecordedCollection {
  readonly collection: Collection;
  readonly versions: Versions;
  readonly #host: Host;
  readonly #watches = new Map<string, RecordingWatch>();
  /** When each name joined a shared watch that was already running. Infinity until it has been read. */
  readonly #joined = new Map<string, number>();
  readonly #progress = new EventEmitter().setMaxListeners(0);
  readonly #cursorShelf: string;
  #cursors: Map<string, Json> | undefined;
  #names: ReadonlySet<string> = new Set();
  #all = false;

  constructor(host: Host, collection: Collection) {
    this.#host = host;
    this.collection = collection;
    this.#cursorShelf = `cursors/${collectionId(collection)}`;
    this.versions = new Versions(host.client.record, `versions/${collectionId(collection)}`, host.emit);
    void this.#load();
  }

  record(names: ReadonlySet<string>, all: boolean): void {
    const added = [...names].filter((name) => !this.#names.has(name));
    // A watch that is on its way out has passed over versions, and cannot be taken up again.
    for (const key of all && !this.#all ? [ALL, ...added] : added) if (this.#watches.has(key)) this.#end(key);
    [this.#names, this.#all] = [names, all];
    for (const name of this.#joined.keys()) if (!names.has(name)) this.#joined.delete(name);
    if (this.#watches.has(SOME)) for (const name of added) void this.#join(name);
    if (!all) this.versions.forget((name) => !names.has(name));
    this.#reconcile();
  }

  /** Resolves once the object, or with no name each one, has been read or has failed to be. */
  async baseline(name?: string): Promise<void> {
    const isPending = (): boolean =>
      this.#host.isCurrent() && this.#wants(name) && (!this.watchOf(name)?.settled || this.#isJoining(name));
    while (isPending()) await once(this.#progress, 'step');
  }

  /** The watch that serves the object best, or with no name the one for all. */
  watchOf(name?: string): RecordingWatch | undefined {
    const watches = this.#watchesOf(name);
    return watches.find(({ isLive }) => isLive) ?? watches.at(-1);
  }

  spansOf(name: string): Span[] {
    const joined = this.#joined.get(name) ?? 0;
    return this.#watchesOf(name).flatMap(({ cursor }) =>
      cursor ? { from: Math.max(cursor.from, joined), to: cursor.to } : [],
    );
  }

  caughtUp(): void {
    for (const watch of this.#watches.values()) watch.caughtUp();
  }

  save(): void {
    for (const [key, { cursor }] of this.#watches) {
      if (!cursor) continue;
      const names = key === SOME ? [...this.#names].filter((name) => !this.#isJoining(name)) : [];
      const from = Math.max(cursor.from, ...names.map((name) => this.#joined.get(name) ?? 0));
      const count = this.versions.count(this.#scopeOf(key));
      this.#host.client.record.keep(this.#cursorShelf, key, { ...cursor, from, names, count });
    }
  }

  /** Asks again for what was refused, since rights change. */
  retry(): void {
    for (const [key, watch] of this.#watches) if (watch.trouble?.lasting) this.#end(key);
    this.#reconcile();
  }

  /** Leaves what is stored, for the next run. */
  stop(): void {
    for (const { stopper } of this.#watches.values()) stopper.abort();
    this.#watches.clear();
    this.#progress.emit('step');
  }

  async #load(): Promise<void> {
    const { client } = this.#host;
    [this.versions.shape, this.#cursors] = await Promise.all([
      shapeOfKind(client, this.collection),
      client.record.kept(this.#cursorShelf),
      this.versions.load(),
    ]);
    this.#reconcile();
  }

  #watchesOf(name?: string): RecordingWatch[] {
    const keys = name !== undefined && this.#names.has(name) ? [ALL, SOME, name] : [ALL];
    return keys.flatMap((key) => this.#watches.get(key) ?? []);
  }

  #wants(name?: string): boolean {
    return this.#all || (name !== undefined && this.#names.has(name));
  }

  #isJoining(name?: string): boolean {
    return name !== undefined && this.#joined.get(name) === Infinity;
  }

  #scopeOf(key: string): (name: string) => boolean {
    return (name) => this.#wants(name) && (key === ALL || key === SOME || key === name);
  }

  /** RBAC may allow some names and not their kind, so a refusal falls back to those. */
  #wantedKeys(): string[] {
    const shared = this.#all ? ALL : this.#names.size > WATCHED_BY_NAME ? SOME : undefined;
    if (!shared) return [...this.#names];
    return this.#watches.get(shared)?.trouble?.lasting ? [shared, ...this.#names] : [shared];
  }

  /** A watch ends only once those that replace it have answered, so that nothing falls between them. */
  #reconcile(): void {
    if (!this.#cursors || !this.#host.isCurrent()) return;
    const wanted = this.#wantedKeys();
    for (const key of wanted) if (!this.#watches.has(key)) this.#begin(key);
    for (const watch of this.#watches.values()) if (watch.trouble?.lasting) watch.stopper.abort();

    const obsolete = [...this.#watches.keys()].filter((key) => !wanted.includes(key));
    if (obsolete.length > 0 && wanted.every((key) => this.#watches.get(key)?.settled))
      this.#handOver(obsolete);
    this.#progress.emit('step');
  }

  #handOver(obsolete: string[]): void {
    this.caughtUp();
    this.#host.cover();
    for (const key of obsolete) this.#end(key);
  }

  #begin(key: string): void {
    const { client, isCurrent, cover, onGrowth } = this.#host;
    const wants = this.#scopeOf(key);
    const cursor = this.#takeCursor(key);
    if (cursor) this.versions.resume(wants);
    const duties = { wants, isCurrent, onGrowth, onState: () => this.#reconcile(), onBreak: cover };
    const watch = new RecordingWatch(this.collection, this.versions, duties, cursor);
    this.#watches.set(key, watch);
    const fieldSelector = key === ALL || key === SOME ? undefined : nameSelector(key);
    void new Reflector(client, { ...this.collection, fieldSelector }, watch, watch.stopper.signal).run();
  }

  #takeCursor(key: string): Cursor | undefined {
    const { data } = storedCursor.safeParse(this.#cursors?.get(key));
    this.#cursors?.delete(key);
    if (!data || data.count !== this.versions.count(this.#scopeOf(key))) return undefined;
    if (this.versions.hasSkipped(data.resourceVersion, this.#scopeOf(key))) return undefined;
    // Secrets are stored without their values, which only a list brings back.
    if (isSecret(this.collection) && data.count > 0) return undefined;
    const { resourceVersion, from, to, names } = data;
    const isWhole = key !== SOME || [...this.#names].every((name) => names.includes(name));
    return isWhole ? { resourceVersion, from, to } : undefined;
  }

  #end(key: string): void {
    this.#watches.get(key)?.stopper.abort();
    this.#watches.delete(key);
    this.#host.client.record.keep(this.#cursorShelf, key, undefined);
  }

  /** The shared watch has passed over this object until now, so it is read once. */
  async #join(name: string): Promise<void> {
    const askedAt = Date.now();
    this.#joined.set(name, Infinity);
    try {
      const object = await getObject(this.#host.client, { ...this.collection, name });
      if (this.#host.isCurrent() && this.#wants(name)) this.versions.found(object, { askedAt });
    } catch (error) {
      // With no version to compare with, its first change would pass unseen. A new list gets one.
      if (!isFailure(error, 'not-found')) this.#end(SOME);
    }
    if (this.#names.has(name)) this.#joined.set(name, Date.now());
    this.#host.onGrowth();
    this.#reconcile();
  }
}
