import type { Forecast } from '#core/api/edit.ts';
import { allClaims } from '#core/fields/claims.ts';
import { type FieldSet, has, isEmpty, touches, union } from '#core/fields/field-set.ts';
import { itemsAlong } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import type { Parent } from '../chain.ts';
import { heldNow, writersOf } from '../held.ts';
import { holdersOf } from '../pointers.ts';
import { FLUX_GROUP } from '../ties.ts';
import { isIgnored } from './flux-ignore.ts';
import {
  atNextRun,
  type Evidence,
  type Forecaster,
  type Planned,
  stays,
  unknown,
  unreadParent,
} from './forecaster.ts';
import { guardOf } from './guards.ts';
import { judgeBySource, recreation, sourceOf } from './source.ts';

/** Flux merges these managers into its own, and then deletes their fields unless Git has them. */
const TAKEN_OVER = /^(kubectl|before-first-apply)/;

/** Who sets one of Flux's options on the object, as a label or an annotation and in any case. */
function optionSetBy(
  live: JsonObject,
  { tie }: Parent,
  key: string,
  value: string,
): 'git' | 'cluster' | undefined {
  const places = ['labels', 'annotations']
    .map((map) => ['metadata', map, `${FLUX_GROUP}/${key}`])
    .filter((keys) => stringAt(live, ...keys)?.toLowerCase() === value);
  if (places.length === 0) return undefined;
  const holders = places.flatMap((keys) => holdersOf(live, toPointer(keys)));
  return holders.some(({ manager }) => manager === tie.manager) ? 'git' : 'cluster';
}

function takenOverFields(live: JsonObject, parent: Parent): FieldSet {
  if (optionSetBy(live, parent, 'ssa', 'merge')) return union();
  return allClaims(
    writersOf(live).filter(
      ({ manager, operation, subresource }) =>
        !subresource &&
        (TAKEN_OVER.test(manager) || (manager === parent.tie.manager && operation === 'Update')),
    ),
  );
}

function changes(live: JsonObject, parent: Parent, evidence: Evidence): (change: Planned) => Forecast {
  const by = nameOf(parent.ref);
  const inGit = sourceOf(live, parent);
  const { reconciler, others } = heldNow(live, parent);
  const takenOver = takenOverFields(live, parent);
  const guard = guardOf(live, parent, evidence);
  const leftAlone =
    optionSetBy(live, parent, 'ssa', 'ignore') ?? optionSetBy(live, parent, 'ssa', 'ifnotpresent') === 'git';

  const whenGitHasIt = (change: Planned): Forecast => {
    if (guard.paused) return stays(`Only while Flux is paused: ${by} reverts it when you resume.`);
    if (change.op === 'reorder' && touches(others, change.path)) {
      return unknown(`${by} restores the order of the items that Git has, and this list has others too.`, by);
    }
    return guard.offer(
      parent.object ? atNextRun(parent, 'sets this field from Git again') : unreadParent(parent),
    );
  };

  const keptByOthers = allClaims(
    writersOf(live).filter(({ manager, subresource }) => subresource || !TAKEN_OVER.test(manager)),
  );
  const isLeftToFlux = ({ standing, path }: Planned): boolean =>
    standing === true && has(takenOver, path) && !has(keptByOthers, path);
  const whenTakenOver = (change: Planned): Forecast =>
    guard.paused || !parent.object
      ? whenGitHasIt(change)
      : guard.offer(atNextRun(parent, 'takes over what kubectl set, and resets or removes this field'));

  const whenUnsure = (reason: string): Forecast =>
    guard.paused ? stays(`At least while Flux is paused. ${reason}`) : unknown(reason, by);

  return (change) => {
    if (leftAlone) return stays(`${FLUX_GROUP}/ssa tells Flux not to update this object.`);
    if (!parent.object && parent.unread.state === 'missing' && !guard.paused) return unreadParent(parent);
    const ignored = isIgnored(listAt(parent.object, 'spec', 'ignore'), live, change.pointer);
    if (ignored === 'yes') return stays(`${by} ignores this field.`);
    const set = inGit(change.path);
    if (set === true) {
      return ignored === 'no'
        ? whenGitHasIt(change)
        : whenUnsure(`Git sets this field, but ${by} may ignore it.`);
    }
    if (ignored === 'no' && isLeftToFlux(change)) return whenTakenOver(change);
    if (set) return whenUnsure(set.doubt);
    if (itemsAlong(change.path.slice(0, -1)).some((item) => has(takenOver, item) && !has(reconciler, item))) {
      return whenUnsure('Flux removes what kubectl added, and this field is inside such an item.');
    }
    return stays(`Flux does not set this field${guard.paused ? ', so it outlives the pause' : ''}.`);
  };
}

function deletion(live: JsonObject, parent: Parent): Forecast {
  const by = nameOf(parent.ref);
  const skips = [
    optionSetBy(live, parent, 'reconcile', 'disabled'),
    optionSetBy(live, parent, 'ssa', 'ignore'),
  ];
  if (skips.includes('git')) return stays('Git tells Flux to skip this object.');
  if (isEmpty(heldNow(live, parent).reconciler)) {
    return recreation(
      live,
      parent,
      unknown(`This object has the labels of ${by}, but no field that it applied.`, by),
    );
  }
  const forecast = atNextRun(parent, 'creates it again');
  const lostPause = guardOf(live, parent).paused ? ' Its pause is deleted with it.' : '';
  return recreation(live, parent, { ...forecast, reason: `${forecast.reason}${lostPause}` });
}

export const fluxForecaster: Forecaster = { changes, deletion };

export const fluxOperatorForecaster: Forecaster = {
  changes: (live, parent, { shape, table }) =>
    judgeBySource(live, parent, { shape, table }, () => atNextRun(parent, 'sets this field again')),
  deletion: (live, parent) => recreation(live, parent, atNextRun(parent, 'creates it again')),
};
