import { type Change, isConflict } from '#core/api/edit.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { PART_OF } from '#core/bundle/apply-set.ts';
import { changedBy } from '#core/bundle/outcome.ts';
import { isKept, isTaken, isUnforeseen, outOfDate } from '#core/bundle/plan.ts';
import {
  claimsOnTwins,
  clientSideClaims,
  handOver,
  type Twins,
  withoutLastApplied,
} from '#core/bundle/take-over.ts';
import { revert } from '#core/edit/revert.ts';
import { allClaims, claimsOn, revoke } from '#core/fields/claims.ts';
import type { Entry } from '#core/fields/entries.ts';
import { pathAt } from '#core/fields/locate.ts';
import { KEEP_MANAGER } from '#core/fields/manager-names.ts';
import { describePath, type FieldPath, pathId } from '#core/fields/path.ts';
import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal, type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { APPLY_ONLY } from '#core/lifecycle/apply-only.ts';
import { refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { fieldsBetween } from '#core/timeline/who.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { signWrite } from '#server/operations/who.ts';
import { moveOwnership } from '../write/move-ownership.ts';
import { Race } from '../write/races.ts';
import { explainFailedWrite } from '../write/refusal.ts';
import { assertFreeToJoin } from './identity.ts';
import { collisionsOf, INHERITED, previewApply } from './preview.ts';
import { assertRecreatable, deleteAndWait, namesImmutableField } from './recreate.ts';
import type { Outcome, Run } from './run.ts';

const LEAVING = 'It is being deleted. Once it is gone, run again to create it.';

async function ignoredPaths(
  { client, options }: Run,
  manifest: JsonObject,
  live?: JsonObject,
): Promise<FieldPath[]> {
  const ignored = (options.ignoreFields ?? []).map(fromPointer);
  if (ignored.length === 0) return [];
  const shape = await shapeOf(client, live ?? manifest);
  return [manifest, live].flatMap((object) =>
    ignored
      .filter((steps) => valueAtSteps(object, steps) !== undefined)
      .map((steps) => {
        const path = pathAt(object ?? {}, shape, steps);
        if (path.length === steps.length) return path;
        throw new Failure(
          'invalid',
          `An ignored field is part of ${describePath(path)}, which can only be ignored as a whole.`,
        );
      }),
  );
}

/** Leaves ignored fields out. We release them first, or leaving them out would delete them. */
async function withoutIgnored(
  { client, manager, options }: Run,
  paths: FieldPath[],
  manifest: JsonObject,
  live?: JsonObject,
): Promise<JsonObject> {
  if (paths.length === 0) return manifest;
  const shape = await shapeOf(client, live ?? manifest);
  // A dry run can release nothing, so it asks for the values that will stay.
  if (options.dryRun) return paths.reduce((rest, path) => revert(rest, live ?? {}, shape, path), manifest);
  if (live) {
    await moveOwnership(client, live, manager, (entries) =>
      revoke(entries, (entry) => entry.manager === manager, allClaims(claimsOn(entries, paths))),
    );
  }
  return paths.reduce((rest, path) => revert(rest, {}, shape, path), manifest);
}

function undecidedOutcome({ options }: Run, changes: Change[]): Outcome | undefined {
  const open = changes.filter(
    (change) => isConflict(change) && !isTaken(options, change) && !isKept(options, change),
  );
  const fields = open.map(
    ({ path, takenFrom }) => `${describePath(path)} (${takenFrom.map(({ manager }) => manager).join(', ')})`,
  );
  if (open.length === 0) return undefined;
  return {
    result: 'failed',
    changes,
    message: open.some((change) => isUnforeseen(options, change))
      ? outOfDate(`someone has changed ${fields.join(', ')} since.`)
      : `Other managers own ${fields.join(', ')}. Take these fields, or leave them out.`,
  };
}

async function send(
  { client, manager, options }: Run,
  manifest: JsonObject,
  live?: JsonObject,
  force = options.forceConflicts && !options.plan,
): Promise<Outcome> {
  const { body, warnings } = await applyObject(client, manifest, {
    manager,
    force,
    strict: true,
    dryRun: options.dryRun,
  }).catch((error: unknown) => {
    const explained = !options.dryRun && explainFailedWrite(error, manifest, live);
    throw explained instanceof Unconfirmed ? explained : error;
  });
  const result = !live
    ? 'created'
    : changedBy(manager, withoutLastApplied(live), withoutLastApplied(body))
      ? 'configured'
      : 'unchanged';
  if (!options.dryRun && result !== 'unchanged') {
    // The apply has been made, so a schema that cannot be read costs only the Event's paths.
    const shape = live && (await shapeOf(client, live).catch(() => undefined));
    await signWrite(client, {
      verb: live ? 'changed' : 'created',
      object: body,
      fields: live && shape && fieldsBetween(live, body, shape),
      manager,
      resourceVersion: resourceVersionOf(body),
    });
  }
  return { result, notes: warnings, object: body };
}

/** Makes the claims ours, if the object's values are still those that were previewed. */
async function takeOver({ client, manager }: Run, live: JsonObject, claims: Entry[]): Promise<JsonObject> {
  if (claims.length === 0) return live;
  // Admission may change values along with the move, and the apply that follows is admitted alike.
  const { object } = await moveOwnership(client, live, manager, (entries, current) => {
    if (!equal(manifestOf(current), manifestOf(live))) throw new Race();
    return handOver(entries, claims, manager);
  });
  return object;
}

/** Forces only the conflicts that were decided, and only on the version of the object that showed them. */
async function resolveConflicts(
  run: Run,
  manifest: JsonObject,
  live: JsonObject,
  refusal?: unknown,
): Promise<Outcome> {
  const { changes, shape, twins } = await previewApply(run, manifest, live);
  const { options, formerManagers, inherited = [] } = run;
  if (refusal && !changes.some(isConflict) && !options.forceConflicts && !formerManagers?.length)
    throw refusal;
  const undecided = undecidedOutcome(run, changes);
  if (undecided) return undecided;
  const kept = changes.filter((change) => isKept(options, change)).map(({ path }) => path);
  const stays = (twin: Twins): boolean => kept.some((path) => pathId(path) === pathId(twin.live));
  const leftOut = [...kept, ...twins.filter(stays).map(({ wanted }) => wanted)];
  const chosen = leftOut.reduce((rest, path) => revert(rest, {}, shape, path), manifest);
  const claims = [...inherited, ...claimsOnTwins(live, twins)];
  const ours = await takeOver(
    run,
    live,
    revoke(claims, () => true, allClaims(claimsOn(claims, kept))),
  );
  return send(
    run,
    withValue(chosen, ['metadata', 'resourceVersion'], resourceVersionOf(ours)),
    ours,
    true,
  ).catch((error: unknown) => {
    throw isFailure(error, 'conflict') ? new Race() : error;
  });
}

async function update(run: Run, manifest: JsonObject, live: JsonObject): Promise<Outcome> {
  if (run.options.dryRun) {
    const { changes, notes } = await previewApply(run, manifest, live);
    return {
      result: changes.length > 0 ? 'configured' : 'unchanged',
      changes,
      notes,
      object: live,
      ...undecidedOutcome(run, changes),
    };
  }
  if (run.inherited?.length) {
    const outcome = await resolveConflicts(run, manifest, live);
    return outcome.object ? { ...outcome, notes: [...(outcome.notes ?? []), INHERITED] } : outcome;
  }
  return send(run, manifest, live).catch((error: unknown) => {
    if (isFailure(error, 'conflict') || collisionsOf(error).length > 0)
      return resolveConflicts(run, manifest, live, error);
    throw error;
  });
}

/** Under a manager of its own, so that a later run without the flag leaves the mark. */
async function markApplyOnly({ client }: Run, object: JsonObject): Promise<void> {
  const { apiVersion, kind, name, namespace } = refOf(object);
  const metadata = {
    name,
    ...(namespace && { namespace }),
    uid: uidOf(object),
    annotations: { [APPLY_ONLY]: 'true' },
  };
  await applyObject(client, { apiVersion, kind, metadata }, { manager: KEEP_MANAGER, force: true });
}

/** One attempt at one object. A refusal by the cluster is thrown as it came. */
export async function applyOnce(
  shared: Run,
  wanted: JsonObject,
  live: JsonObject | undefined,
): Promise<Outcome> {
  const formerManagers = live && (await assertFreeToJoin(shared, live));
  const ignored = await ignoredPaths(shared, wanted, live);
  const run = { ...shared, formerManagers, inherited: live && clientSideClaims(live, ignored) };
  const { options, partOf } = run;
  const labelled = partOf ? withValue(wanted, ['metadata', 'labels', PART_OF], partOf) : wanted;
  const manifest = await withoutIgnored(run, ignored, labelled, live);

  async function recreate(error: unknown): Promise<Outcome> {
    if (!live || !options.recreate || !namesImmutableField(error)) throw error;
    await assertRecreatable(run, manifest, live);
    if (options.dryRun) return { result: 'recreated', message: 'An immutable field differs.', object: live };
    await deleteAndWait(run, live);
    return { ...(await send(run, manifest)), result: 'recreated' };
  }
  const outcome = await (live ? update(run, manifest, live).catch(recreate) : send(run, manifest));
  if (options.applyOnly && !options.dryRun && outcome.object) await markApplyOnly(run, outcome.object);
  const isLeaving = outcome.object && stringAt(outcome.object, 'metadata', 'deletionTimestamp');
  return isLeaving && outcome.result !== 'recreated'
    ? { ...outcome, notes: [...(outcome.notes ?? []), LEAVING] }
    : outcome;
}
