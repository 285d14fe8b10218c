import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { Handover, HandoverChange, HandoverFacts, HandoverQuery } from '#core/api/handover.ts';
import type { Problem } from '#core/api/health.ts';
import type { ManualFinding, Unread } from '#core/api/survey.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { gapsWithin } from '#core/handover/blind-spots.ts';
import { groupBy } from '#core/group-by.ts';
import { digest, heldChange, isRecorded, type Write, writesByHand } from '#core/handover/changes.ts';
import { toMarkdown } from '#core/handover/markdown.ts';
import { reportOf, USUAL_SHIFT } from '#core/handover/report.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import { millisecondsIn } from '#core/pause/duration.ts';
import { NO_SURVEY, type Survey, withEvent } from '#core/survey/result.ts';
import { FIGHT } from '#core/timeline/fight-problems.ts';
import { countOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS, unlessUnread } from '#server/cluster/resources/scan.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { readProblems } from '#server/operations/health/problems.ts';
import type { ScanOptions } from '#server/operations/survey/examine.ts';
import { survey } from '#server/operations/survey/survey.ts';
import { readWholeTimeline } from '#server/operations/timeline/read.ts';

const MOST_NAMESPACES = 50;
const MOST_OBJECTS_READ = 100;

interface Reading {
  client: ClusterClient;
  from: string;
  signal?: AbortSignal;
  /** Gives undefined, and notes why, for what cannot be read. */
  attempt<Value>(what: string, read: () => Promise<Value>): Promise<Value | undefined>;
  warn: (message: string) => void;
}

interface Touched {
  ref: ObjectRef;
  uid: string;
  writes: Write[];
}

interface Scan extends Survey {
  touched: Touched[];
}

/** The Overview's scan, which also notes the objects that were written by hand. */
async function scan({ client, from, signal }: Reading, scope: HandoverQuery & ScanOptions): Promise<Scan> {
  const touched: Touched[] = [];
  function onListed(object: JsonObject): void {
    const writes = writesByHand(object, from);
    if (writes.length > 0) touched.push({ ref: refOf(object), uid: uidOf(object), writes });
  }
  let result = NO_SURVEY;
  for await (const event of survey(client, { ...scope, onListed }, signal)) result = withEvent(result, event);
  return { ...result, touched };
}

/** Those in which people were at work come first, since not all may be read. */
function namespacesIn({ paused, manual, touched, counts }: Scan, { warn }: Reading): string[] {
  const places = [...[...touched, ...paused, ...manual].map(({ ref }) => ref), ...counts];
  const all = [...new Set(places.flatMap(({ namespace }) => namespace ?? []))];
  if (all.length > MOST_NAMESPACES)
    warn(
      `Timelines were read in ${MOST_NAMESPACES} of ${all.length} namespaces. Of the rest, only the latest writes by hand are listed.`,
    );
  return all.slice(0, MOST_NAMESPACES);
}

/** The writes by hand that were not recorded, from the objects themselves. */
async function unrecordedChanges(
  reading: Reading,
  touched: Touched[],
  entries: TimelineEntry[],
): Promise<HandoverChange[]> {
  const { client, from, signal } = reading;
  const byObject = groupBy(entries, ({ uid }) => uid);
  const unrecordedOf = (uid: string, writes: Write[]): Write[] =>
    writes.filter((write) => !isRecorded(byObject.get(uid) ?? [], write));
  const latestOf = ({ writes }: Touched): number => Math.max(...writes.map(({ time }) => Date.parse(time)));
  const unrecorded = touched
    .filter(({ uid, writes }) => unrecordedOf(uid, writes).length > 0)
    .toSorted((a, b) => latestOf(b) - latestOf(a));
  if (unrecorded.length > MOST_OBJECTS_READ)
    reading.warn(
      `Earlier writes by hand to ${countOf(unrecorded.length - MOST_OBJECTS_READ, 'more object')} are left out.`,
    );

  async function changesOf(ref: ObjectRef): Promise<HandoverChange[]> {
    const object = await getObject(client, ref, signal);
    const shape = await shapeOf(client, object);
    return unrecordedOf(uidOf(object), writesByHand(object, from)).map((write) =>
      heldChange(object, shape, write),
    );
  }
  const found = await pMap(
    unrecorded.slice(0, MOST_OBJECTS_READ),
    ({ ref }) => reading.attempt(describeRef(ref), () => changesOf(ref)),
    { concurrency: CONCURRENT_KINDS, signal },
  );
  return found.flatMap((changes) => changes ?? []);
}

function notInSource(finding: ManualFinding): ManualFinding[] {
  const fields = finding.fields.filter(({ stage }) => stage === 'cluster' || stage === 'proposed');
  return fields.length > 0 ? [{ ...finding, fields }] : [];
}

/** Reads everything afresh and writes nothing. Fails if nothing could be read, which is not the same as a quiet night. */
export async function readHandover(
  client: ClusterClient,
  query: HandoverQuery & ScanOptions,
  signal?: AbortSignal,
): Promise<Handover> {
  const { namespace, since = USUAL_SHIFT } = query;
  const now = Date.now();
  const [from, to] = [new Date(now - millisecondsIn(since)).toISOString(), new Date(now).toISOString()];
  const unread: Unread[] = [];
  const warnings: string[] = [];
  const reading: Reading = {
    client,
    from,
    signal,
    attempt: (what, read) => unlessUnread(what, read, (each) => unread.push(each)),
    warn: (message) => warnings.push(message),
  };

  const [found, health] = await Promise.all([
    scan(reading, query),
    reading.attempt('the health of objects', () => readProblems(client, { namespace }, signal)),
  ]);
  const [refusal] = unread;
  if (refusal && found.objects === 0)
    throw new Failure(refusal.forbidden ? 'forbidden' : 'unavailable', refusal.message);

  const timelines = await pMap(
    namespace ? [namespace] : namespacesIn(found, reading),
    async (each) => ({
      namespace: each,
      ...(await reading.attempt(`the timeline of ${each}`, () =>
        readWholeTimeline(client, each, namespace && from),
      )),
    }),
    { concurrency: CONCURRENT_KINDS, signal },
  );
  const entries = timelines
    .flatMap((each) => each.entries ?? [])
    .filter(({ time }) => Date.parse(time) >= Date.parse(from));
  const changes = digest(entries, await unrecordedChanges(reading, found.touched, entries));
  const allUnread = [found, health, ...timelines, { unread }].flatMap((each) => each?.unread ?? []);
  const fights = timelines.flatMap((each) => each.fights ?? []);
  const isToldAsFight = ({ reason, uid }: Problem): boolean =>
    reason === FIGHT && fights.some((fight) => fight.uid === uid);

  const facts: HandoverFacts = {
    context: client.context,
    namespace,
    from,
    to,
    secrets: query.secrets === 'true',
    problems: health?.problems.filter((problem) => !isToldAsFight(problem)) ?? [],
    fights,
    paused: found.paused,
    fixes: found.manual.flatMap(notInSource),
    changes,
    gaps: timelines.flatMap((each) =>
      gapsWithin(each.gaps ?? [{ to }], from, to).map((gap) =>
        Object.assign(gap, { namespace: each.namespace }),
      ),
    ),
    unread: [...new Map(allUnread.map((each) => [each.what, each])).values()],
    warnings: [...new Set([...timelines.flatMap((each) => each.warnings ?? []), ...warnings])],
  };
  return { ...facts, markdown: toMarkdown(reportOf(facts)) };
}
