import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import type { Related, RelatedView, Relation, Use } from '#core/api/related.ts';
import { healthOf } from '#core/health/health.ts';
import { dig, type JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { RELATIONS } from '#core/related/relations.ts';
import { isIdle } from '#core/related/workloads.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { type Link, linksOf, linkTo, podsSelectedBy } from './links.ts';
import { Reader } from './reader.ts';

function stateOf({ object, unread, references = [] }: Link): Related['state'] {
  if (object) return 'found';
  if (unread) return 'unread';
  return references.every(({ optional }) => optional) ? 'absent' : 'missing';
}

function usesOf({ references = [] }: Link): Use[] {
  const uses = references.flatMap(({ use }) => use ?? []);
  return [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()];
}

function keysLackedBy(holder: JsonObject, uses: Use[]): string[] | undefined {
  const lacked = [...new Set(uses.flatMap(({ needs = [] }) => needs))].filter((key) =>
    ['data', 'binaryData'].every((map) => dig(holder, map, key) === undefined),
  );
  return lacked.length > 0 ? lacked : undefined;
}

async function emptySelection(reader: Reader, service: JsonObject): Promise<string | undefined> {
  return (await podsSelectedBy(reader, service))?.every(isIdle) ? 'Selects no Pods' : undefined;
}

async function entryOf(reader: Reader, from: JsonObject, link: Link): Promise<Related> {
  const { ref, relation, object } = link;
  const uses = usesOf(link);
  const entry = { ref, relation, state: stateOf(link), uses: uses.length > 0 ? uses : undefined };
  if (!object) return entry;
  const lackedKeys = keysLackedBy(relation === 'user' ? from : object, uses);
  return {
    ...entry,
    health: healthOf(object, Date.now()),
    idle: isIdle(object) || undefined,
    lackedKeys,
    warning: lackedKeys
      ? `Missing ${lackedKeys.length > 1 ? 'keys' : 'key'} ${listOf(lackedKeys)}`
      : await emptySelection(reader, object),
  };
}

/** Everything one step from the object, and from there what `RELATIONS` says to follow. The nearest come first. */
export async function readRelated(
  client: ClusterClient,
  ref: ObjectRef,
  signal?: AbortSignal,
): Promise<RelatedView> {
  const subject = await getObject(client, ref, signal);
  const reader = new Reader(client, signal);
  const related: Related[] = [];
  // Owner references can form a circle.
  const followed = new Set([uidOf(subject)]);
  const all = Object.keys(RELATIONS) as Relation[];
  const queue = [
    { from: subject, through: undefined as number | undefined, find: () => linksOf(reader, subject, all) },
  ];

  while (queue.length > 0) {
    const steps = await pMap(
      queue.splice(0),
      async ({ from, through, find }) =>
        pMap(
          await find(),
          async (link) => ({ link, entry: { ...(await entryOf(reader, from, link)), through } }),
          {
            concurrency: CONCURRENT_KINDS,
          },
        ),
      { concurrency: CONCURRENT_KINDS },
    );
    for (const { link, entry } of steps.flat()) {
      const through = related.push(entry) - 1;
      const { object, relation, pods } = link;
      if (object && pods) {
        queue.push({ from: object, through, find: async () => pods.map((pod) => linkTo(pod, 'selected')) });
      } else if (object && !followed.has(uidOf(object))) {
        followed.add(uidOf(object));
        queue.push({ from: object, through, find: () => linksOf(reader, object, RELATIONS[relation].next) });
      }
    }
  }

  return {
    related,
    subject: { health: healthOf(subject, Date.now()), warning: await emptySelection(reader, subject) },
    searched: [...reader.searched].toSorted(),
    unread: [...reader.unread.values()].toSorted((a, b) => a.what.localeCompare(b.what)),
  };
}
