import type { Change } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { idOf } from '#core/bundle/members.ts';
import { lingeringFields } from '#core/bundle/outcome.ts';
import { sealOf } from '#core/bundle/plan.ts';
import { hideFields } from '#core/bundle/sensitive.ts';
import { describeChanges } from '#core/edit/describe.ts';
import { locate } from '#core/fields/locate.ts';
import { valueAtSteps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { forecastChanges, lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import type { Run } from './run.ts';

export interface Preview {
  changes: Change[];
  notes: string[];
  shape: Shape;
}

/** What a forced apply would do to a live object, and who would lose which field. */
export async function previewApply(
  { client, manager, options, formerManagers }: Run,
  manifest: JsonObject,
  before: JsonObject,
): Promise<Preview> {
  const { body: after, warnings } = await applyObject(client, manifest, {
    manager,
    force: true,
    strict: true,
    dryRun: true,
  });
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
  const masked = changes.map((change) => ({
    ...change,
    id:
      idOf(refOf(before)) +
      change.id +
      sealOf(before, locate(before, shape, change.path)?.value, was(change.path)),
    takenFrom: change.takenFrom.filter((owner) => !formerManagers?.includes(owner.manager)),
    ...(change.op !== 'reorder' && { before: was(change.path), after: is(change.path) }),
  }));
  return {
    changes: await forecastChanges(client, { before, after, shape }, masked),
    notes: [
      ...warnings,
      ...lingeringFields({ manager, manifest, before, after, shape, lastApplied: lastAppliedOf(before) }),
    ],
    shape,
  };
}
