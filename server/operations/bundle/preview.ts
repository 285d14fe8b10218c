import type { Change } from '#core/api/edit.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { idOf } from '#core/bundle/members.ts';
import { lingeringFields } from '#core/bundle/outcome.ts';
import { sealOf } from '#core/bundle/plan.ts';
import { hideFields } from '#core/bundle/sensitive.ts';
import {
  appliedTo,
  claimsOnTwins,
  collisionsIn,
  type Twins,
  twinsOf,
  withHandOver,
  withoutLastApplied,
} from '#core/bundle/take-over.ts';
import { describeChanges } from '#core/edit/describe.ts';
import { type Entry, ownerId } from '#core/fields/entries.ts';
import { locate } from '#core/fields/locate.ts';
import { valueAtSteps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf, withServerState } from '#core/object/manifest.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import type { ClusterReply } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { applyObject, patchObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { forecastChanges, lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import { Race } from '../write/races.ts';
import type { Run } from './run.ts';

export interface Preview {
  changes: Change[];
  notes: string[];
  shape: Shape;
  twins: Twins[];
}

export const INHERITED =
  'The bundle takes over from "kubectl apply". Fields that it set are removed unless your file has them.';

export const collisionsOf = (error: unknown): string[] =>
  error instanceof ClusterError ? collisionsIn(error.status) : [];

/** A dry run of a forced apply that follows the handing over of inherited claims, and of those on twins. */
async function dryRun(
  { client, manager, inherited = [] }: Run,
  manifest: JsonObject,
  live: JsonObject,
): Promise<ClusterReply & { twins: Twins[] }> {
  const options = { manager, strict: true, dryRun: true };
  async function handingOver(claims: Entry[]): Promise<ClusterReply> {
    const shape = await shapeOf(client, live, manifest);
    const target = appliedTo(withHandOver(live, claims, manager), manifest, shape, manager);
    const operations = [{ op: 'replace', path: '', value: withServerState(target, live) }];
    const reply = await patchObject(client, refOf(live), operations, options).catch((error: unknown) => {
      throw isFailure(error, 'conflict') ? new Race() : error;
    });
    return { ...reply, body: withHandOver(reply.body, claims, manager) };
  }
  try {
    const sending =
      inherited.length > 0
        ? handingOver(inherited)
        : applyObject(client, manifest, { ...options, force: true });
    return { ...(await sending), twins: [] };
  } catch (error) {
    const collisions = collisionsOf(error);
    if (collisions.length === 0) throw error;
    const twins = twinsOf(live, manifest, await shapeOf(client, live, manifest), collisions);
    if (twins.length === 0) throw error;
    return { ...(await handingOver([...inherited, ...claimsOnTwins(live, twins)])), twins };
  }
}

/** What a forced apply would do to a live object, and who would lose which field. */
export async function previewApply(run: Run, manifest: JsonObject, live: JsonObject): Promise<Preview> {
  const { client, manager, options, formerManagers, inherited = [] } = run;
  const { body, warnings, twins } = await dryRun(run, manifest, live);
  const [before, after] = [withoutLastApplied(live), withoutLastApplied(body)];
  const shape = await shapeOf(client, before, after);
  const { changes } = describeChanges({
    manager,
    shape,
    live: before,
    target: manifestOf(after),
    outcome: after,
  });

  const shownAt = (object: JsonObject, other: JsonObject): ((path: Change['path']) => Change['before']) => {
    const hidden = hideFields(maskSecret(object, other), options.sensitiveFields ?? []);
    return (path) => {
      const steps = locate(object, shape, path)?.steps;
      return steps && valueAtSteps(hidden, steps);
    };
  };
  const [was, is] = [shownAt(before, after), shownAt(after, before)];
  const masked = changes.map((change) => {
    const seal = sealOf(before, locate(before, shape, change.path)?.value, was(change.path));
    const id = idOf(refOf(before)) + change.id + seal;
    // A value that kubectl applied after the plan is not inherited unasked.
    const bequeathers = !options.plan || options.plan.takes.includes(id) ? inherited.map(ownerId) : [];
    return {
      ...change,
      id,
      takenFrom: change.takenFrom.filter(
        (owner) => !formerManagers?.includes(owner.manager) && !bequeathers.includes(ownerId(owner)),
      ),
      ...(change.op !== 'reorder' && { before: was(change.path), after: is(change.path) }),
    };
  });
  const lastApplied = lastAppliedOf(live);
  return {
    changes: await forecastChanges(client, { before: live, after: body, shape, writer: manager }, masked),
    notes: [
      ...warnings,
      ...(inherited.length > 0 ? [INHERITED] : []),
      ...lingeringFields({ manager, manifest, before, after, shape, lastApplied }),
    ],
    shape,
    twins,
  };
}
