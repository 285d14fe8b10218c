import type { Forecast } from '#core/api/edit.ts';
import { type FieldSet, has, isEmpty, touches, union } from '#core/fields/field-set.ts';
import { type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { intervalOf, nameOf, type Parent } from '../chain.ts';
import { fieldsOfAll, heldAtPause, heldNow, writersOf } from '../held.ts';
import { holdersOf } from '../pointers.ts';
import { isOn, stopSwitchesOf, switchesAgainst } from '../switches.ts';
import { FLUX_GROUP } from '../ties.ts';
import { isIgnored } from './flux-ignore.ts';
import { autoscaled, type Forecaster, type Planned, stays, unknown, unreadParent } from './forecaster.ts';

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

function atNextRun(parent: Parent, outcome: string): Forecast {
  const by = nameOf(parent.ref);
  const interval = intervalOf(parent);
  const when = interval ? `within ${interval}` : 'at its next run';
  return { verdict: 'reverted', reason: `${by} ${outcome} ${when}.`, by, when: 'interval' };
}

function takenOverFields(live: JsonObject, parent: Parent): FieldSet {
  if (optionSetBy(live, parent, 'ssa', 'merge')) return union();
  return fieldsOfAll(
    writersOf(live).filter(
      ({ manager, operation, subresource }) =>
        !subresource &&
        (TAKEN_OVER.test(manager) || (manager === parent.tie.manager && operation === 'Update')),
    ),
  );
}

const itemsAbove = (path: FieldPath): FieldPath[] =>
  path.slice(0, -1).flatMap((segment, index) => (itemKeyOf(segment) ? [path.slice(0, index + 1)] : []));

const NEVER_APPLIED = 'This object has the labels of Flux, but no field that Flux applied.';

function changes(live: JsonObject, parent: Parent): (change: Planned) => Forecast {
  const by = nameOf(parent.ref);
  const now = heldNow(live, parent);
  const remembered = heldAtPause(live, parent);
  const inGit = union(now.reconciler, ...remembered.map(({ reconciler }) => reconciler));
  const takenOver = takenOverFields(live, parent);
  const paused = switchesAgainst(parent, live).some(isOn);
  const leftAlone =
    optionSetBy(live, parent, 'ssa', 'ignore') ?? optionSetBy(live, parent, 'ssa', 'ifnotpresent') === 'git';

  /** A field that another manager took, unless a record shows that it was free when the pause began. */
  const mayBeInGit = (path: FieldPath): boolean =>
    remembered.length > 0
      ? remembered.every(({ others }) => touches(others, path))
      : touches(now.others, path);

  const whenGitHasIt = (change: Planned): Forecast => {
    if (paused) return stays(`Only while Flux is paused: ${by} reverts it when you resume.`);
    if (change.op === 'reorder' && touches(now.others, change.path)) {
      return unknown(`${by} restores the order of the items that Git has, and this list has others too.`, by);
    }
    return parent.object ? atNextRun(parent, 'sets this field from Git again') : unreadParent(parent);
  };

  const whenUnsure = (reason: string): Forecast =>
    paused ? stays(`At least while Flux is paused. ${reason}`) : unknown(reason, by);

  const byFlux = (change: Planned): Forecast => {
    if (leftAlone) return stays(`${FLUX_GROUP}/ssa tells Flux not to update this object.`);
    const ignored = isIgnored(parent.object, live, change.pointer);
    if (ignored === 'yes') return stays(`${by} ignores this field.`);
    if (touches(inGit, change.path)) {
      return ignored === 'no'
        ? whenGitHasIt(change)
        : whenUnsure(`Git sets this field, but ${by} may ignore it.`);
    }
    if (isEmpty(inGit)) return whenUnsure(NEVER_APPLIED);
    if (mayBeInGit(change.path)) {
      return whenUnsure(
        'Flux does not hold this field now, so the object does not show whether Git sets it.',
      );
    }
    if (itemsAbove(change.path).some((item) => has(takenOver, item) && !has(inGit, item))) {
      return whenUnsure('Flux removes what kubectl added, and this field is inside such an item.');
    }
    return stays(`Flux does not set this field${paused ? ', so it outlives the pause' : ''}.`);
  };

  return (change) => {
    const forecast = byFlux(change);
    if (forecast.verdict !== 'stays') return forecast;
    // Safe from Flux is not safe from everyone.
    const rival = change.takenFrom.find(
      (owner) => ![parent.tie.manager, EDIT_MANAGER].includes(owner.manager) && !describeOwner(owner).person,
    );
    const name = rival && describeOwner(rival).name;
    return name
      ? unknown(`${name} also writes this field, and may set it again.`, name)
      : (autoscaled(change) ?? forecast);
  };
}

function deletion(live: JsonObject, parent: Parent): Forecast {
  if (!parent.object) return unreadParent(parent);
  if (stopSwitchesOf(parent.object).some(isOn)) {
    return stays(`${nameOf(parent.ref)} is paused, and creates it again once it is resumed.`);
  }
  if (
    [optionSetBy(live, parent, 'reconcile', 'disabled'), optionSetBy(live, parent, 'ssa', 'ignore')].includes(
      'git',
    )
  ) {
    return stays('Git tells Flux to skip this object.');
  }
  if (isEmpty(heldNow(live, parent).reconciler)) return unknown(NEVER_APPLIED, nameOf(parent.ref));
  const forecast = atNextRun(parent, 'creates it again');
  const paused = switchesAgainst(parent, live).some(isOn);
  return paused ? { ...forecast, reason: `${forecast.reason} Its pause is deleted with it.` } : forecast;
}

export const fluxForecaster: Forecaster = { changes, deletion };
