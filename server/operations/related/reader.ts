import type { KindRef, ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { Failure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupKindOf, groupOf, refOf } from '#core/object/identity.ts';
import { refId } from '#core/related/reference.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover, findServed } from '#server/cluster/resources/discovery.ts';
import { getObject, listPages } from '#server/cluster/resources/objects.ts';
import { unlessUnread } from '#server/cluster/resources/scan.ts';

/** Bounds the memory and the requests that one question takes. */
const MOST_LISTED = 3000;
const MOST_FETCHED = 300;

export interface Sought {
  ref: ObjectRef;
  object?: JsonObject;
  /** Without this, having no `object` means that there is none. */
  unread?: boolean;
}

interface Scope {
  namespace?: string;
  labelSelector?: string;
}

function once<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** The reads of one question. Each is made once, and one that fails is noted rather than thrown. */
export class Reader {
  readonly unread = new Map<string, Unread>();
  readonly searched = new Set<string>();
  readonly #client: ClusterClient;
  readonly #signal?: AbortSignal;
  readonly #kinds = new Map<string, Promise<Resource | undefined>>();
  readonly #lists = new Map<string, Promise<JsonObject[] | undefined>>();
  readonly #listed = new Map<string, JsonObject>();
  readonly #fetched = new Map<string, Promise<Sought>>();

  constructor(client: ClusterClient, signal?: AbortSignal) {
    this.#client = client;
    this.#signal = signal;
  }

  readonly #note = (unread: Unread): void => void this.unread.set(unread.what, unread);

  /** Undefined only if the cluster is known not to have the kind. */
  #served(kind: KindRef): Promise<Resource | undefined> {
    return once(this.#kinds, groupKindOf(kind), async () => {
      const found = await findServed(this.#client, kind);
      const { failures } = await discover(this.#client);
      const failure = failures.find(({ apiVersion }) => groupOf(apiVersion) === groupOf(kind.apiVersion));
      if (!found && failure) throw new Failure('unavailable', failure.message);
      return found;
    });
  }

  async kindsOfGroup(group: string): Promise<Resource[]> {
    const { resources } = await discover(this.#client);
    return resources.filter(
      ({ apiVersion, verbs }) => groupOf(apiVersion) === group && verbs.includes('list'),
    );
  }

  /** Gives the reference its served version, and no namespace if the kind has none. */
  async get(wanted: ObjectRef): Promise<Sought> {
    const listed = this.#listed.get(refId(wanted));
    if (listed) return { ref: refOf(listed), object: listed };
    if (this.#fetched.size >= MOST_FETCHED && !this.#fetched.has(refId(wanted))) {
      const message = `Only the first ${MOST_FETCHED} references were followed.`;
      this.#note({ what: 'Further references', forbidden: false, message });
      return { ref: wanted, unread: true };
    }
    return once(this.#fetched, refId(wanted), async () => {
      let ref = wanted;
      const read = async (): Promise<JsonObject | undefined> => {
        const served = await this.#served(wanted);
        if (!served) return undefined;
        const { apiVersion, namespaced } = served;
        ref = { ...wanted, apiVersion, namespace: namespaced ? wanted.namespace : undefined };
        if (namespaced && !ref.namespace) throw new Failure('invalid', 'The reference names no namespace.');
        return getObject(this.#client, ref, this.#signal);
      };
      const object = await unlessUnread(describeRef(wanted), read, this.#note);
      return { ref, object, unread: this.unread.has(describeRef(wanted)) };
    });
  }

  /** Undefined if it could not be read. A kind that the cluster lacks has no objects. */
  list(kind: KindRef, scope: Scope): Promise<JsonObject[] | undefined> {
    return once(this.#lists, JSON.stringify([groupKindOf(kind), scope]), () =>
      unlessUnread(kind.kind, () => this.#read(kind, scope), this.#note),
    );
  }

  /** For a user who may not list every namespace, the one at hand. */
  listEverywhere(kind: KindRef, namespace?: string): Promise<JsonObject[] | undefined> {
    return once(this.#lists, groupKindOf(kind), async () => {
      const what = `${kind.kind} in other namespaces`;
      return (
        (await unlessUnread(what, () => this.#read(kind, {}), this.#note)) ?? this.list(kind, { namespace })
      );
    });
  }

  async #read(kind: KindRef, scope: Scope): Promise<JsonObject[]> {
    const served = await this.#served(kind);
    if (!served) return [];
    // These are listed only to learn who owns them, and their contents are large or secret.
    const metadataOnly = ['/ConfigMap', '/Secret'].includes(groupKindOf(served));
    const objects: JsonObject[] = [];
    for await (const page of listPages(this.#client, served, {
      ...scope,
      metadataOnly,
      signal: this.#signal,
    })) {
      if (objects.length >= MOST_LISTED) {
        const message = `Only the first ${objects.length.toLocaleString('en')} were searched.`;
        this.#note({ what: kind.kind, forbidden: false, message });
        break;
      }
      objects.push(...page);
    }
    if (!metadataOnly) for (const object of objects) this.#listed.set(refId(refOf(object)), object);
    this.searched.add(kind.kind);
    return objects;
  }
}
