import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import type { Health } from '#core/api/health.ts';
import type { Related, RelatedView, Relation, Use } from '#core/api/related.ts';
import { healthIn, healthOf } from '#core/health/health.ts';
import { dig, type JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { refId } from '#core/related/reference.ts';
import { RELATIONS } from '#core/related/relations.ts';
import { isIdle, portsLackedBy } from '#core/related/workloads.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { knownProblems } from '#server/operations/health/tracker.ts';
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

const missing = (noun: string, names: string[] = []): string | undefined =>
  names.length > 0 ? `Missing ${noun}${names.length > 1 ? 's' : ''} ${listOf(names)}` : undefined;

type Judge = (object: JsonObject) => Health | undefined;

/** A workload's own status is calm while its Pods crash, so its problem comes first, as in the page's header. */
function judgeIn(client: ClusterClient): Judge {
  const problems = new Map(knownProblems(client).map((problem) => [refId(problem.object), problem]));
  return (object) => {
    const problem = problems.get(refId(refOf(object)));
    return problem ? healthIn(problem) : healthOf(object, Date.now());
  };
}

async function entryOf(reader: Reader, judge: Judge, from: JsonObject, link: Link): Promise<Related> {
  const { ref, relation, object, references = [] } = link;
  const uses = usesOf(link);
  const entry = { ref, relation, state: stateOf(link), uses: uses.length > 0 ? uses : undefined };
  if (!object) return entry;
  const lackedKeys = keysLackedBy(relation === 'user' ? from : object, uses);
  const ports = references.flatMap(({ port }) => port ?? []);
  return {
    ...entry,
    health: judge(object),
    idle: isIdle(object) || undefined,
    lackedKeys,
    warning:
      missing('key', lackedKeys) ??
      missing('port', portsLackedBy(relation === 'route' ? from : object, ports)) ??
      (await emptySelection(reader, object)),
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
  const judge = judgeIn(client);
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
          async (link) => ({ link, entry: { ...(await entryOf(reader, judge, from, link)), through } }),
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
    subject: { health: judge(subject), warning: await emptySelection(reader, subject) },
    searched: [...reader.searched].toSorted(),
    unread: [...reader.unread.values()].toSorted((a, b) => a.what.localeCompare(b.what)),
  };
}
