import { z } from 'zod';
import type { Shape } from '#core/api/schema.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { createdAtOf, refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { isChurnObject, isRoutine } from '#core/timeline/churn.ts';
import { creation, deletion, entriesBetween, type Sighting, uncomparedWrite } from '#core/timeline/entry.ts';
import { comparedPartOf, keysOnly } from '#core/timeline/version.ts';
import { claimedShape } from '#server/cluster/resources/shapes.ts';
import type { RecordStore } from '#server/record/store.ts';

/** As text, a version takes a fraction of the memory, and one that changed only its status is known at a glance. */
const kept = z.object({
  text: z.string(),
  resourceVersion: z.string(),
  seenAt: z.number(),
  /** The time of the object's last entry, which the next must follow. */
  lastEntry: z.number(),
  /** The last version that was reached by a list, and so with none of those before it. */
  listed: z.string().default('0'),
});

interface Version extends z.infer<typeof kept> {
  /** It comes from an earlier run, so a Secret has no values. */
  stored?: boolean;
  /** Later versions may have gone by unseen. */
  stale?: boolean;
}

/** What is known of a list, or of a single read. */
interface Reading {
  /** What was seen after this is newer than the reply. */
  askedAt: number;
  /** When the collection was last known in full, if ever. */
  since?: number;
}

/** Only a resourceVersion that is a number can be ordered. */
const isPast = (resourceVersion: string, held: Version): boolean =>
  resourceVersion === held.resourceVersion || Number(resourceVersion) < Number(held.resourceVersion);

/** The last version of each recorded object of one kind in one namespace. Watches that overlap may feed it. */
export class Versions {
  shape: Shape | undefined;
  /** In characters. */
  size = 0;
  readonly #store: RecordStore;
  readonly #shelf: string;
  readonly #emit: (entries: TimelineEntry[]) => void;
  readonly #held = new Map<string, Version>();

  constructor(store: RecordStore, shelf: string, emit: (entries: TimelineEntry[]) => void) {
    this.#store = store;
    this.#shelf = shelf;
    this.#emit = emit;
  }

  async load(): Promise<void> {
    for (const [name, value] of await this.#store.kept(this.#shelf)) {
      const { data } = kept.safeParse(value);
      if (data) this.#hold(name, { ...data, stored: true, stale: true });
    }
  }

  count(among: (name: string) => boolean): number {
    return [...this.#held.keys()].filter(among).length;
  }

  /** Whether a list has overtaken a watch that stood here. What that watch would replay is then taken for old, and lost. */
  hasSkipped(resourceVersion: string, among: (name: string) => boolean): boolean {
    return [...this.#held].some(
      ([name, { listed }]) => among(name) && Number(listed) > Number(resourceVersion),
    );
  }

  /** A watch goes on from where these versions were stored. */
  resume(among: (name: string) => boolean): void {
    for (const [name, version] of this.#held) if (among(name)) version.stale = false;
  }

  forget(among: (name: string) => boolean): void {
    for (const [name, { stale }] of this.#held) if (!stale && among(name)) this.#drop(name);
  }

  /** From a list. */
  found(object: JsonObject, { askedAt, since }: Reading): void {
    const held = this.#held.get(refOf(object).name);
    if (held && held.seenAt >= askedAt && isPast(resourceVersionOf(object), held)) return;
    const created = Date.parse(createdAtOf(object) ?? '');
    const isNew = since !== undefined && created + 1000 > since;
    this.#advance(object, isNew, { gapSince: Math.max(since ?? 0, held?.seenAt ?? 0) });
  }

  /** What a list lacks has been deleted. */
  missing(among: (name: string) => boolean, { askedAt, since = 0 }: Reading): void {
    for (const [name, { text, resourceVersion, seenAt }] of this.#held) {
      if (seenAt > askedAt || !among(name)) continue;
      const object = parseJson(text) as JsonObject;
      this.#delete({ object, resourceVersion, now: Date.now(), gapSince: Math.max(since, seenAt) });
    }
  }

  /** From a watch. */
  received(type: string, object: JsonObject, lateSince?: number): void {
    const resourceVersion = resourceVersionOf(object);
    const held = this.#held.get(refOf(object).name);
    if (held && isPast(resourceVersion, held)) return;
    const when = { lateSince, gapSince: held?.stale ? held.seenAt : undefined };
    if (type !== 'DELETED') this.#advance(object, type === 'ADDED', when);
    else if (held) this.#delete({ object, resourceVersion, now: Date.now(), ...when });
  }

  #advance(whole: JsonObject, isNew: boolean, when: Pick<Sighting, 'gapSince' | 'lateSince'>): void {
    if (isChurnObject(whole)) return;
    const { name } = refOf(whole);
    const held = this.#held.get(name);
    const object = comparedPartOf(whole);
    const version = {
      text: stringifyJson(object),
      resourceVersion: resourceVersionOf(whole),
      seenAt: Date.now(),
      listed: when.gapSince === undefined ? (held?.listed ?? '0') : resourceVersionOf(whole),
    };
    const { text, resourceVersion, seenAt } = version;
    if (held?.text === text && !isSecret(object)) {
      Object.assign(held, { resourceVersion, seenAt, stale: false });
      return;
    }
    const sighting = { object, resourceVersion, now: seenAt, ...when };
    const entries = held ? this.#entriesSince(held, sighting) : isNew ? [creation(sighting)] : [];
    // Entries go first, so that a kill between the two loses no change.
    const lastEntry = this.#report(entries, object, held);
    this.#hold(name, { ...version, lastEntry });
    const storedText = isSecret(object) ? stringifyJson(keysOnly(object)) : text;
    this.#store.keep(this.#shelf, name, { ...version, lastEntry, text: storedText });
  }

  #entriesSince(held: Version, sighting: Sighting): TimelineEntry[] {
    if (held.resourceVersion === sighting.resourceVersion) return [];
    const [before, after] = [parseJson(held.text) as JsonObject, sighting.object];
    if (uidOf(before) !== uidOf(after))
      return [deletion({ ...sighting, object: before }), creation(sighting)];
    const shape = this.shape ?? claimedShape(before, after);
    if (!held.stored || !isSecret(after)) return entriesBetween(before, sighting, shape);
    return [
      ...entriesBetween(before, { ...sighting, object: keysOnly(after) }, shape),
      uncomparedWrite(sighting),
    ];
  }

  #delete(sighting: Sighting): void {
    const { name } = refOf(sighting.object);
    this.#report([deletion(sighting)], sighting.object, this.#held.get(name));
    this.#drop(name);
  }

  /** The record is ordered by time, and a replayed version has only a rough one. So each is put after the last. */
  #report(entries: TimelineEntry[], object: JsonObject, held: Version | undefined): number {
    let last = held?.lastEntry ?? 0;
    const news = entries.filter((entry) => !isRoutine(entry, object));
    for (const entry of news) {
      const time = Date.parse(entry.time);
      last = Math.max(time, last + 1);
      if (last - time > 1000) entry.from ??= entry.time;
      entry.time = new Date(last).toISOString();
    }
    if (news.length > 0) this.#emit(news);
    return last;
  }

  #hold(name: string, version: Version): void {
    this.size += version.text.length - (this.#held.get(name)?.text.length ?? 0);
    this.#held.set(name, version);
  }

  #drop(name: string): void {
    this.size -= this.#held.get(name)?.text.length ?? 0;
    this.#held.delete(name);
    this.#store.keep(this.#shelf, name, undefined);
  }
}
