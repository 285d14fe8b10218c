import type { KindRef, ObjectRef } from '#core/api/common.ts';
import type { Gap } from '#core/api/timeline.ts';
import { refId } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Scope } from '#server/record/store.ts';
import { collectionId, type RecordedCollection } from './recorder-collection.ts';
import { commonSpan, type RecordingWatch, type Span } from './recorder-watch.ts';

/** What the recorder has decided to record, as it stands. */
interface Recorded {
  objects: ReadonlyMap<string, { ref: ObjectRef }>;
  namespaces: ReadonlyMap<string, KindRef[]>;
  collections: ReadonlyMap<string, RecordedCollection>;
  /** The namespaces that were given up, and why. */
  dropped: ReadonlyMap<string, string>;
}

/** Knows for which times the watches missed nothing, and tells the store. */
export class Coverage {
  readonly #client: ClusterClient;
  readonly #recorded: Recorded;

  constructor(client: ClusterClient, recorded: Recorded) {
    this.#client = client;
    this.#recorded = recorded;
  }

  /** Whether each version is being received now. */
  isRecording(scope: Scope): boolean {
    if ('object' in scope) return this.#watchOf(scope.object)?.isLive ?? false;
    const watches = this.#countedIn(scope.namespace);
    return watches.length > 0 && watches.every((watch) => watch?.isLive);
  }

  /** When changes may have been missed, newest first. An open watch counts as up to date. */
  gaps(scope: Scope): Promise<Gap[]> {
    if ('object' in scope) this.coverObject(this.#asRecorded(scope.object));
    this.#coverNamespaces();
    const watches = 'object' in scope ? [this.#watchOf(scope.object)] : this.#countedIn(scope.namespace);
    const { from, to } = commonSpan(watches);
    const liveSince = this.isRecording(scope) ? new Date(Math.max(from, to)) : undefined;
    return this.#client.record.gaps(scope, new Date(), liveSince);
  }

  /** What is asked for and yet not recorded, and why. */
  warnings(scope: Scope): string[] {
    if ('object' in scope) {
      const trouble = this.#watchOf(scope.object)?.trouble;
      return trouble ? [`This object is not being recorded. ${trouble.message}`] : [];
    }
    const dropped = this.#recorded.dropped.get(scope.namespace);
    if (dropped) return [dropped];
    const kinds = this.collectionsIn(scope.namespace)
      .filter((each) => each.watchOf()?.trouble)
      .map(({ collection }) => collection.kind);
    return kinds.length > 0
      ? [`These kinds cannot be watched, and are not being recorded: ${kinds.join(', ')}.`]
      : [];
  }

  vouchFor(namespace: string): void {
    for (const each of this.collectionsIn(namespace)) each.caughtUp();
    this.cover();
  }

  cover(): void {
    for (const { ref } of this.#recorded.objects.values()) this.coverObject(ref);
    this.#coverNamespaces();
  }

  coverObject(object: ObjectRef): void {
    const spans = this.#recorded.collections.get(collectionId(object))?.spansOf(object.name) ?? [];
    for (const span of spans) this.#coverSpan({ object }, span);
  }

  collectionsIn(namespace: string): RecordedCollection[] {
    const kinds = this.#recorded.namespaces.get(namespace) ?? [];
    return kinds.flatMap(
      (kind) => this.#recorded.collections.get(collectionId({ ...kind, namespace })) ?? [],
    );
  }

  #coverNamespaces(): void {
    for (const namespace of this.#recorded.namespaces.keys()) {
      const watches = this.#countedIn(namespace);
      if (watches.length > 0) this.#coverSpan({ namespace }, commonSpan(watches));
    }
  }

  #coverSpan(scope: Scope, { from, to }: Span): void {
    if (from <= to)
      this.#client.record.cover(scope, new Date(from).toISOString(), new Date(to).toISOString());
  }

  /** An object is recorded at its preferred API version, whichever it was opened at. */
  #asRecorded(ref: ObjectRef): ObjectRef {
    return this.#recorded.objects.get(refId(ref))?.ref ?? ref;
  }

  #watchOf(ref: ObjectRef): RecordingWatch | undefined {
    return this.#recorded.collections.get(collectionId(this.#asRecorded(ref)))?.watchOf(ref.name);
  }

  watchesIn(namespace: string): (RecordingWatch | undefined)[] {
    return this.collectionsIn(namespace).map((each) => each.watchOf());
  }

  /** A kind that is refused, or has never answered, is named in a warning and does not make a gap of all the rest. */
  #countedIn(namespace: string): (RecordingWatch | undefined)[] {
    return this.watchesIn(namespace).filter(
      (watch) => !watch?.trouble || (!watch.trouble.lasting && watch.cursor),
    );
  }
}
