import { isFailure } from '#core/api/failure.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import { secretHider } from '#core/drift/shown.ts';
import { type FieldPath, isWithin } from '#core/fields/path.ts';
import type { NoReading, Reading } from '#core/forecast/reading.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf } from '#core/object/identity.ts';
import { recordedOn } from '#core/pause/record.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { isWrittenBy, type Lookup, type Parent } from '#core/reconcilers/parent.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import { isInGit } from '#core/source/recipe.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { within } from '#server/within.ts';
import { type Build, buildAsOf, buildIfReady, buildOf, type Revision } from './build.ts';
import { driftFrom } from './compare.ts';
import { findSource, notConnected, type ReconcilerSource, unconnected } from './find.ts';
import { nextApplyOf } from './next-apply.ts';
import { type SetField, traceFields } from './origins.ts';

// Reads sources for forecasts. What is not ready in time goes on in the background, for a later reader to find.

/** Time enough to look up a trace that is done. */
const LEAST_WAIT_MS = 100;

/** A reconciler's source at the revision that it applies next, and at the one applied last if that is another. */
export interface Builds {
  next: Build;
  earlier?: Build;
}

interface Subject {
  live: JsonObject;
  parents: Parent[];
  /** The object after an edit. Without one, the changes that are judged are those in `live`. */
  edited?: JsonObject;
}

export interface SourceReader {
  /** Nothing for an object whose reconcilers have no source. */
  read(subject: Subject): Promise<Reading | NoReading | undefined>;
  /** The object as its source renders it, if that is read. Costs no request for the object. */
  rendered(subject: Subject): Promise<JsonObject | undefined>;
  /** Of the sources that were read so far. */
  builds: Builds[];
}

function describePlace(fields: SetField[], path: FieldPath): string | undefined {
  const inside = fields.filter((field) => isWithin(field.path, path));
  const places = inside.flatMap(({ at }) => at ?? []).toSorted((a, b) => a.line - b.line);
  const [first] = places;
  // No one line stands for a part that several files make up.
  if (first && places.every(({ file }) => file === first.file)) return `${first.file}:${first.line}`;
  const key = inside.length === 1 ? inside[0]?.valuesKey : undefined;
  return key && `the chart's value ${key}`;
}

/** An earlier build only tells a new field from a deleted one, so a source does not fail for it. */
function withoutEarlier(error: unknown): undefined {
  if (!isFailure(error)) throw error;
}

/** All of a reader's waits for programs end `patienceMs` after the first has begun. */
export function createSourceReader(
  client: ClusterClient,
  lookup: Lookup,
  {
    patienceMs,
    withEarlier = false,
    withUpcoming = false,
  }: { patienceMs: number; withEarlier?: boolean; withUpcoming?: boolean },
): SourceReader {
  const attempts = new Map<string, Promise<Builds | NoReading>>();
  const builds: Builds[] = [];
  let deadline: number | undefined;

  function inTime<Result>(work: Promise<Result>): Promise<Result | undefined> {
    deadline ??= Date.now() + patienceMs;
    const wait = Math.max(deadline - Date.now(), LEAST_WAIT_MS);
    return within(wait, work);
  }

  const built = async (source: ReconcilerSource, revision: Revision): Promise<Build | undefined> =>
    (await buildIfReady(source, revision)) ?? inTime(buildOf(source, revision));

  /** What is stored takes no program, so it stands in for upcoming inputs that cannot be rendered here. */
  function nextOf(source: ReconcilerSource): Promise<Build | undefined> {
    const recipe = withUpcoming && source.recipe.upcoming;
    if (!recipe) return built(source, 'next');
    return built({ ...source, recipe }, 'next').catch((error: unknown) => {
      if (!isFailure(error)) throw error;
      return built(source, 'next');
    });
  }

  async function earlierOf(source: ReconcilerSource): Promise<Build | undefined> {
    const hasMoved = source.recipe.repositories.some(({ applied, next }) => applied && applied !== next);
    if (!withEarlier || !hasMoved) return undefined;
    return built(source, 'applied').catch(withoutEarlier);
  }

  /** A reconciler that skips a paused object still reports each revision as applied. Its last write tells which was. */
  async function lastAppliedTo(live: JsonObject, next: Build): Promise<Build | undefined> {
    if (!withEarlier || recordedOn(live).size === 0) return undefined;
    const writes = writersOf(live).filter((owner) => isWrittenBy(next.source.parent, owner));
    const last = Math.max(...writes.map(({ time = '' }) => Date.parse(time)));
    return last > 0 ? inTime(buildAsOf(next, new Date(last))).catch(withoutEarlier) : undefined;
  }

  async function attempt(parent: Parent): Promise<Builds | NoReading> {
    const { ref: reconciler, type } = parent;
    let name = type.sourceName ?? `the source of ${nameOf(reconciler)}`;
    let state: NoReading['state'] = 'unavailable';
    try {
      const source = await findSource(client, [parent], lookup);
      if (!source) return { state, reconciler, message: `Kadastre has not read ${name}.` };
      if (source.recipe.repositories.length > 0) name = isInGit(source.recipe) ? 'Git' : 'its chart';
      const lacking = await unconnected(source);
      if (lacking.length > 0) {
        const message = client.repositories
          ? `Kadastre has not read ${name}. Connect the repository to find out.`
          : notConnected(client, lacking).message;
        return { state, reconciler, message };
      }
      state = 'failed';
      const [next, earlier] = await Promise.all([nextOf(source), earlierOf(source)]);
      if (!next)
        return { state: 'slow', reconciler, message: `Kadastre is still reading ${name}.`, pending: true };
      builds.push({ next, earlier });
      return { next, earlier };
    } catch (error) {
      if (!isFailure(error)) throw error;
      // An outage may hide a source that is connected.
      if (error.code === 'unavailable') state = 'failed';
      if (error instanceof Unrenderable) state = 'unrenderable';
      return { state, reconciler, message: `Kadastre has not read ${name}. ${error.message}` };
    }
  }

  async function compare({ next, earlier }: Builds, { live, edited }: Subject): Promise<Reading | NoReading> {
    const { parent, recipe } = next.source;
    const { ref: reconciler } = parent;
    const apply = await nextApplyOf(next, live);
    if (!apply) {
      const message = `The source of ${nameOf(reconciler)} does not have this object, so its next run may delete it.`;
      return { state: 'left', reconciler, message };
    }
    const { source, outcome, shape, caveat, refusal } = apply;
    if (source.apiVersion !== live.apiVersion) {
      const message = `Its source has this object as ${refOf(source).apiVersion}, where fields may differ.`;
      return { state: 'unavailable', reconciler, message };
    }
    const drift = driftFrom(next, apply);
    const traced =
      edited || drift.length > 0 ? await inTime(traceFields(next, live, shape, 'next')) : { fields: [] };
    const isInDoubt = drift.some((each) => each.live === undefined || each.reordered);
    const applied = (isInDoubt && (await lastAppliedTo(live, next))) || earlier;
    const before = applied && renderedAs(applied.objects, live);
    return {
      state: 'read',
      reconciler,
      inGit: isInGit(recipe),
      changed: edited ?? live,
      source,
      shown: secretHider(live, recipe.secretValues)(maskSecret(source, live)) as JsonObject,
      outcome,
      drift,
      earlier: before && asStored(before, live),
      caveat,
      refusal,
      placeOf: (path) => traced && describePlace(traced.fields, path),
      pending: !traced,
    };
  }

  function attemptOnce({ parents }: Subject): Promise<Builds | NoReading> | undefined {
    const parent = parents.find(({ type }) => type.recipe);
    if (!parent) return undefined;
    const id = `${parent.context} ${describeRef(parent.ref)}`;
    const started = attempts.get(id) ?? attempt(parent);
    attempts.set(id, started);
    return started;
  }

  return {
    builds,
    async rendered(subject) {
      const result = await attemptOnce(subject);
      return result && 'next' in result ? renderedAs(result.next.objects, subject.live) : undefined;
    },
    async read(subject) {
      const result = await attemptOnce(subject);
      if (!result || 'state' in result) return result;
      return compare(result, subject).catch((error: unknown): NoReading => {
        if (!isFailure(error)) throw error;
        const message = `Kadastre could not compare it with its source. ${error.message}`;
        return { state: 'failed', reconciler: result.next.source.parent.ref, message };
      });
    },
  };
}
