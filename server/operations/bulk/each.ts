import pMap from 'p-map';
import { isTrouble } from '#core/api/bulk-terms.ts';
import type { BulkEvent, Outcome, RunOptions, Selected, Summary } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, uidOf } from '#core/object/identity.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { assertDistinct } from '#server/operations/distinct.ts';
import { eventsOf } from '#server/operations/event-stream.ts';

const CONCURRENCY = 4;

export type Report = Omit<Outcome, 'ref'>;

interface Work<Item> {
  act: (ref: ObjectRef, item: Item) => Promise<Report>;
  inTurn?: boolean;
  /** Runs once every object has its outcome, even if the caller has left. */
  conclude?: (outcomes: Outcome[]) => Promise<Omit<Summary, 'ok'>>;
}

/** The runs under way that have an id. Closing its request stops one too, but loses the last results and their undo. */
const stoppers = new Map<string, AbortController>();

export function stopRun(id: string): { stopping: boolean } {
  stoppers.get(id)?.abort();
  return { stopping: stoppers.has(id) };
}

const refIn = ({ apiVersion, kind, namespace, name }: Selected): ObjectRef => ({
  apiVersion,
  kind,
  namespace,
  name,
});

export function assertSame(selected: Selected, live: JsonObject): void {
  if (selected.uid !== undefined && selected.uid !== uidOf(live))
    throw new Failure('stale', `${describeRef(selected)} was deleted and created again since you chose it.`);
}

function failed(error: Failure): Report {
  const status = error instanceof Unconfirmed ? 'unconfirmed' : error.code === 'stale' ? 'moved' : 'failed';
  return { status, error: error.toBody() };
}

/**
 * Acts on each object, a few at a time, and tells each outcome as it comes. One object's failure is its outcome.
 * When the caller leaves or stops it, no further object is begun, and those under way are finished.
 */
export async function* eachObject<Item extends Selected>(
  { id, objects, dryRun, stopOnFailure }: RunOptions & { objects: Item[] },
  { act, inTurn, conclude }: Work<Item>,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  assertDistinct(objects);
  if (id && stoppers.has(id)) throw new Failure('bad-request', `The run ${id} is under way already.`);
  const stopper = new AbortController();
  const stops = stopOnFailure && !dryRun;
  const concurrency = stops || (inTurn && !dryRun) ? 1 : CONCURRENCY;

  async function run(emit: (event: BulkEvent) => void, left: AbortSignal): Promise<void> {
    let halt: string | undefined;
    const bugs: unknown[] = [];
    async function outcomeOf(item: Item, index: number): Promise<Outcome> {
      const ref = refIn(item);
      if (stopper.signal.aborted) halt ??= 'Not tried, as the run was stopped.';
      if (left.aborted) halt ??= 'Not tried, as the request was closed.';
      const report: Report = halt
        ? { status: 'skipped', message: halt }
        : await act(ref, item).catch((error: unknown) => {
            if (isFailure(error)) return failed(error);
            // It is thrown at the end, so that the other objects' outcomes are told first.
            bugs.push(error);
            return failed(new Unconfirmed('Kadastre met a bug.'));
          });
      if (isTrouble(report) && (stops || bugs.length > 0))
        halt ??= `Not tried, as the run stopped at ${describeRef(ref)}.`;
      emit({ type: 'object', index, ref, ...report });
      return { ref, ...report };
    }
    const outcomes = await pMap(objects, outcomeOf, { concurrency });
    emit({ type: 'done', ok: !outcomes.some(isTrouble), warnings: [], ...(await conclude?.(outcomes)) });
    if (bugs.length > 0) throw bugs[0];
  }

  let running: Promise<void> | undefined;
  if (id) stoppers.set(id, stopper);
  try {
    yield* eventsOf<BulkEvent>((emit, left) => (running = run(emit, left)), signal);
  } finally {
    if (id) stoppers.delete(id);
    // A server that shuts down waits for this, and so strands no pause.
    await running;
  }
}
