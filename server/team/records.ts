import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { OwnWrites } from '#server/operations/edit/own-writes.ts';
import { reviewAccess } from '#server/operations/objects/access.ts';
import { memoryRecord } from '#server/record/memory.ts';
import type { Limits } from '#server/record/record.ts';
import type { RecordStore } from '#server/record/store.ts';

const MB = 1024 * 1024;
const HOUR = 60 * 60_000;

/** For each user. */
const LIMITS: Limits = { entryBytes: 2 * MB, keptBytes: 2 * MB, waitingBytes: MB, ageMs: 24 * HOUR };
/** A token that is in use keeps its record all the same. */
const MOST_USERS = 50;
const REVIEWS_AT_ONCE = 8;

/** Which of these objects the cluster lets the client read now. Most take no review of their own, as their whole kind may be listed. */
async function readableAmong(
  client: ClusterClient,
  objects: ObjectRef[],
): Promise<(ref: ObjectRef) => boolean> {
  const may = (verb: 'get' | 'list', { name, ...kind }: ObjectRef): Promise<boolean> =>
    reviewAccess(client, { ...kind, verb, ...(verb === 'get' && { name }) }).then(
      ({ allowed }) => allowed,
      (error: unknown) => (isFailure(error, 'not-found') ? false : Promise.reject(error)),
    );
  const kindOf = ({ apiVersion, kind, namespace }: ObjectRef): string =>
    `${groupOf(apiVersion)}/${kind}/${namespace}`;
  const nameOf = (ref: ObjectRef): string => `${kindOf(ref)}/${ref.name}`;
  const allowed = new Set<string>();
  const isAllowed = (ref: ObjectRef): boolean => allowed.has(kindOf(ref)) || allowed.has(nameOf(ref));
  for (const [verb, keyOf] of [
    ['list', kindOf],
    ['get', nameOf],
  ] as const) {
    const open = new Map(objects.filter((ref) => !isAllowed(ref)).map((ref) => [keyOf(ref), ref]));
    await pMap(open, async ([key, ref]) => (await may(verb, ref)) && allowed.add(key), {
      concurrency: REVIEWS_AT_ONCE,
    });
  }
  return isAllowed;
}

/** The record as one token may see it. If the cluster cannot be asked, the read fails. */
function guarded(record: RecordStore, client: () => ClusterClient): RecordStore {
  return {
    ...record,
    async read(scope, query) {
      const { entries } = await record.read(scope, { ...query, limit: Infinity });
      const isReadable = await readableAmong(
        client(),
        entries.map(({ object }) => object),
      );
      const readable = entries.filter(({ object }) => isReadable(object));
      return { entries: readable.slice(0, query.limit), more: readable.length > query.limit };
    },
  };
}

export interface TeamRecords {
  /** The user's record, for one of their tokens. Two tokens with one name may differ in rights, so each read asks the cluster. */
  open(user: string, client: () => ClusterClient): RecordStore;
  /** Behind a proxy, a write and the socket that must tell of its revert seldom have the same token. */
  ownWrites(user: string): OwnWrites;
  /** Keeps the record of a user who is still at work. */
  touch(user: string): void;
}

/** One for each user, so that history outlasts the renewal of a token. */
export function createTeamRecords(): TeamRecords {
  const records = new LRUCache<string, { record: RecordStore; ownWrites: OwnWrites }>({
    max: MOST_USERS,
    ttl: LIMITS.ageMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    memoMethod: () => ({ record: memoryRecord(LIMITS), ownWrites: new OwnWrites() }),
  });
  return {
    open: (user, client) => guarded(records.memo(user).record, client),
    ownWrites: (user) => records.memo(user).ownWrites,
    touch: (user) => void records.get(user),
  };
}
