import pMap from 'p-map';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Landing, ManualChange, PauseRequest, ResumePreview } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import { locate } from '#core/fields/locate.ts';
import { judgeLanding } from '#core/forecast/landing.ts';
import { isAbout, type NoReading, type Reading } from '#core/forecast/reading.ts';
import type { Aftermath } from '#core/forecast/resumption.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type JsonObject, stringAt } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { type Awaiting, stillNeeding } from '#core/pause/proposals.ts';
import type { Dependent, SwitchRecord } from '#core/pause/record.ts';
import type { PauseOption, ReconciledObject } from '#core/pause/switches.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import type { Recipe } from '#core/source/recipe.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { type Build, buildOf } from '#server/operations/source/build.ts';
import { findSource } from '#server/operations/source/find.ts';
import { digestAt } from './settlement.ts';

// A pause that ends once its fix has landed: what is recorded when the wait begins, and how a review is read for it.

const COMMIT = /^[\da-f]{40,64}$/;
const concurrency = 8;

/** The reconcilers with a source that a switch on the object may stop: the object itself, and those that apply it. */
function reconcilersAt({ object, chain }: ReconciledObject): Parent[] {
  const ref = refOf(object);
  const type = reconcilerTypeOf(ref);
  const parents = [...(type ? [{ type, ref, object }] : []), ...chain.filter(({ depth }) => depth === 1)];
  return parents.filter((parent) => parent.type.recipe);
}

/** Takes no Git. A source that cannot be found is for the review to report. */
const recipeOf = (client: ClusterClient, parents: Parent[]): Promise<Recipe | undefined> =>
  findSource(client, parents, lookupIn(client)).then(
    (source) => source?.recipe,
    (error: unknown) => {
      if (!isFailure(error)) throw error;
      return undefined;
    },
  );

/** Changes when the object or a revision does, which is when another review is worth its cost. */
export async function versionOf(client: ClusterClient, reconciled: ReconciledObject): Promise<string> {
  const recipes = await Promise.all(reconcilersAt(reconciled).map((parent) => recipeOf(client, [parent])));
  return stringifyJson([
    stringAt(reconciled.object, 'metadata', 'resourceVersion'),
    recipes.map((recipe) => [recipe?.version, recipe?.repositories]),
  ]);
}

/** What the record keeps of a request's `untilLanded` and `proposal`. */
export async function awaitingOf(
  client: ClusterClient,
  reconciled: ReconciledObject,
  { against }: PauseOption,
  { untilLanded, proposal }: PauseRequest,
  by: string,
): Promise<Awaiting | undefined> {
  if (untilLanded === undefined && !proposal) return undefined;
  const discard = await pMap(
    proposal?.discard ?? [],
    async ({ ref, path }) => {
      const object = await getObject(client, ref);
      return { ref, path, digest: digestAt(object, await shapeOf(client, object), path) };
    },
    { concurrency },
  );
  const recorded = proposal && { ...proposal, discard: proposal.discard && discard };
  if (!untilLanded) return { proposal: recorded, untilLanded: untilLanded === false ? null : undefined };

  const parents = against?.type.recipe ? [against] : reconcilersAt(reconciled);
  if (parents.length === 0) {
    const name = nameOf(refOf(reconciled.object));
    throw new Failure('invalid', `No fix can land for ${name}: Flux, Argo CD or Helm does not apply it.`);
  }
  const [repository] = (await recipeOf(client, parents))?.repositories ?? [];
  return { proposal: recorded, untilLanded: { by, revision: repository?.next ?? repository?.applied } };
}

/** One of the objects that a review looked at. */
export interface Examined extends Aftermath {
  object: JsonObject;
  shape?: Shape;
  reading?: Reading | NoReading;
  /** It is a reconciler whose members were looked at too. */
  isOpened: boolean;
}

/** What the source set when the wait began. It only sharpens the verdict, so one that cannot be built is done without. */
async function sourceAt(
  builds: Build[],
  { object, reading }: Examined,
  commit = '',
): Promise<JsonObject | undefined> {
  const source = builds.find((build) => reading && isAbout(reading, build.source.parent))?.source;
  if (!source || !COMMIT.test(commit)) return undefined;
  const repositories = source.recipe.repositories.map((each, index) =>
    index === 0 ? Object.assign({}, each, { applied: commit }) : each,
  );
  try {
    const { objects } = await buildOf({ ...source, recipe: { ...source.recipe, repositories } }, 'applied');
    const rendered = renderedAs(objects, object);
    return rendered && asStored(rendered, object);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return undefined;
  }
}

interface Progress {
  hasFix: boolean;
  moved: ManualChange[];
}

async function progressOf(
  builds: Build[],
  examined: Examined,
  { untilLanded }: Dependent,
): Promise<Progress> {
  const { reading, shape, changes, caughtUp } = examined;
  if (reading?.state !== 'read' || !shape) return { hasFix: false, moved: [] };
  const before = (await sourceAt(builds, examined, untilLanded?.revision)) ?? reading.source;
  const isSettled = changes.some(({ givenUp, forecast }) => givenUp ?? forecast.inSource);
  return {
    hasFix: isSettled || caughtUp.length > 0 || !equal(before, reading.source),
    moved: changes.filter(
      ({ path }) => !equal(locate(before, shape, path)?.value, locate(reading.source, shape, path)?.value),
    ),
  };
}

/** Reads the review of lifting these pauses for whether their fixes have landed. */
export async function landingOf(
  entries: SwitchRecord[],
  examined: Examined[],
  builds: Build[],
  { changes, recreates, unread }: Pick<ResumePreview, 'changes' | 'recreates'> & { unread: string[] },
): Promise<Landing> {
  const waiting = entries.flatMap((entry) => entry.for).filter(({ untilLanded }) => untilLanded);
  const isWaiting = ({ object }: Examined): boolean => waiting.some(({ uid }) => uid === uidOf(object));
  const unfixed: Dependent[] = [];
  const moved: ManualChange[] = [];
  for (const dependent of waiting) {
    const own = examined.filter(({ object }) => uidOf(object) === dependent.uid);
    const covered = own.some(({ isOpened }) => isOpened) ? examined : own;
    const progress = await pMap(covered, (each) => progressOf(builds, each, dependent), { concurrency });
    if (own.length > 0 && !progress.some(({ hasFix }) => hasFix)) unfixed.push(dependent);
    moved.push(...progress.flatMap((each) => each.moved));
  }

  const isAnyRead = examined.some(({ reading }) => reading?.state === 'read');
  const lacking = examined
    .filter((each) => !isAnyRead || (!each.isOpened && (isWaiting(each) || each.changes.length > 0)))
    .flatMap(({ reading }) => (reading && reading.state !== 'read' ? [reading] : []));
  const left = lacking.filter(({ state }) => state === 'left');
  const others = entries.flatMap((entry) => stillNeeding(entry, Date.now()));
  return judgeLanding({
    waiting,
    unfixed,
    changes,
    moved,
    gaps: [...lacking.filter((each) => !left.includes(each)).map(({ message }) => message), ...unread],
    obstacles: [
      ...left.slice(0, 1).map(({ message }) => message),
      ...recreates.slice(0, 1).map((ref) => `A resume would create ${describeRef(ref)}, which is missing.`),
      ...(others.length > 0 ? [`The pause is also needed for ${listOf(others.map(nameOf))}.`] : []),
    ],
  });
}
