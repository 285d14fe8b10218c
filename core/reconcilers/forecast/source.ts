import type { Forecast } from '#core/api/edit.ts';
import { isEmpty, touches, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import type { Parent } from '../chain.ts';
import { heldAtPause, heldNow, writersOf } from '../held.ts';
import { type Evidence, isOf, type Planned, stays, unknown, unreadParent } from './forecaster.ts';
import { guardOf } from './guards.ts';

/** Whether a reconciler's source (Git, a chart, a file) sets a field, or why the object does not tell. */
type InSource = boolean | { doubt: string };

function inLastApplied({ lastApplied = {}, shape }: Evidence, live: JsonObject, path: FieldPath): boolean {
  const spellings =
    live.kind === 'Secret' && path[0] === 'f:data' ? [path, path.with(0, 'f:stringData')] : [path];
  return spellings.some((spelling) => locate(lastApplied, shape, spelling) !== undefined);
}

export function sourceOf(
  live: JsonObject,
  parent: Parent,
  evidence?: Evidence,
): (path: FieldPath) => InSource {
  const by = nameOf(parent.ref);
  const now = heldNow(live, parent);
  const remembered = heldAtPause(live, parent);
  const applied = union(now.reconciler, ...remembered.map(({ reconciler }) => reconciler));
  if (isEmpty(applied) && evidence?.lastApplied) return (path) => inLastApplied(evidence, live, path);

  /** Taking a field erases its claim. Only a record can show that it was free when the pause began. */
  const mayBeInSource = (path: FieldPath): boolean =>
    remembered.length > 0
      ? remembered.every(({ others }) => touches(others, path))
      : touches(now.others, path);

  // One that updates, as Helm 3 does, owns defaults too. Its claims prove only that the rest is not its own.
  const hasWritten = !isEmpty(applied) || writersOf(live).some((owner) => isOf(parent, owner));
  return (path) => {
    if (touches(applied, path)) return true;
    if (!hasWritten) return { doubt: `This object has the marks of ${by}, but no field that it applied.` };
    return (
      mayBeInSource(path) && {
        doubt: `The object does not show whether ${parent.tie.id === 'flux-kustomization' ? 'Git' : by} sets it.`,
      }
    );
  };
}

/** A reconciler puts back what its source sets, in the way that `undoes` says, and nothing else. */
export function judgeBySource(
  live: JsonObject,
  parent: Parent,
  evidence: Evidence,
  undoes: (change: Planned) => Forecast,
  guard = guardOf(live, parent, evidence),
): (change: Planned) => Forecast {
  const by = nameOf(parent.ref);
  const inSource = sourceOf(live, parent, evidence);
  const { others } = heldNow(live, parent);
  return (change) => {
    if (!parent.object) return unreadParent(parent);
    const set = inSource(change.path);
    if (set === false)
      return stays(`${by} does not set this field${guard.paused ? ', so it outlives the pause' : ''}.`);
    const forecast = undoes(change);
    if (forecast.verdict === 'stays') return forecast;
    if (set !== true || forecast.verdict === 'unknown') {
      const doubt = set === true ? forecast.reason : set.doubt;
      return guard.paused ? stays(`At least while ${by} is paused. ${doubt}`) : unknown(doubt, by);
    }
    if (guard.paused) return stays(`Only while ${by} is paused. After you resume: ${forecast.reason}`);
    if (change.op === 'reorder' && !evidence.lastApplied && touches(others, change.path)) {
      return unknown(`${by} restores the order of its own items, and this list has others too.`, by);
    }
    return guard.offer(forecast);
  };
}

/** A deleted object comes back as `forecast` says, unless its reconciler is stopped. */
export function recreation(live: JsonObject, parent: Parent, forecast: Forecast): Forecast {
  if (!parent.object) return unreadParent(parent);
  const guard = guardOf(live, parent, { only: 'stop' });
  return guard.paused
    ? stays(`${nameOf(parent.ref)} is paused, and creates it again once it is resumed.`)
    : guard.offer(forecast);
}
