import type { Forecast } from '#core/api/edit.ts';
import { allClaims } from '#core/fields/claims.ts';
import { type FieldSet, has, isEmpty, touches, union } from '#core/fields/field-set.ts';
import { type FieldPath, itemsAlong } from '#core/fields/path.ts';
import { holdersOf, pathOfPointer } from '#core/fields/pointers.ts';
import { toPointer } from '#core/json/pointer.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { claimsNow, hasWritten, writersOf } from '#core/reconcilers/claims.ts';
import {
  atNextRun,
  type Judge,
  type Planned,
  recreation,
  type Situation,
  type Source,
  stays,
  unknown,
  unreadParent,
} from '#core/reconcilers/forecaster.ts';
import { exceptOrphans, isAmong } from '#core/reconcilers/orphans.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { kustomizationApplication } from './applications.ts';
import { KUSTOMIZE_GROUP, normalise, toolkitReconciler } from './common.ts';
import { kustomizationDeploys } from './deploys.ts';
import { stalledBy } from './dependants.ts';
import { isIgnored } from './ignore-rules.ts';
import { asOrphan, inventoryOf } from './inventory.ts';
import { kustomizationRecipe, readByKustomization } from './kustomization-recipe.ts';
import { prunedWith } from './prune.ts';

const MANAGER = 'kustomize-controller';

/** Flux merges these managers into its own, and then deletes their fields unless Git has them. */
const TAKEN_OVER = /^(kubectl|before-first-apply)/;

/** Who sets one of Flux's options on the object, as a label or an annotation and in any case. */
function optionSetBy(
  live: JsonObject,
  { type }: Parent,
  key: string,
  value: string,
): 'git' | 'cluster' | undefined {
  const places = ['labels', 'annotations']
    .map((map) => ['metadata', map, `${KUSTOMIZE_GROUP}/${key}`])
    .filter((keys) => stringAt(live, ...keys)?.toLowerCase() === value);
  if (places.length === 0) return undefined;
  const holders = places.flatMap((keys) => holdersOf(live, toPointer(keys)));
  return holders.some(({ manager }) => manager === type.manager) ? 'git' : 'cluster';
}

function takenOverFields(live: JsonObject, parent: Parent): FieldSet {
  if (optionSetBy(live, parent, 'ssa', 'merge')) return union();
  return allClaims(
    writersOf(live).filter(
      ({ manager, operation, subresource }) =>
        !subresource &&
        (TAKEN_OVER.test(manager) || (manager === parent.type.manager && operation === 'Update')),
    ),
  );
}

function changes({ live, parent, protection }: Situation, source: Source): Judge {
  const by = nameOf(parent.ref);

  const { reconciler, others } = claimsNow(live, parent);
  const takenOver = takenOverFields(live, parent);

  const leftAlone =
    optionSetBy(live, parent, 'ssa', 'ignore') ?? optionSetBy(live, parent, 'ssa', 'ifnotpresent') === 'git';

  const whenGitHasIt = (change: Planned): Forecast => {
    const undoing = source.read?.undoing(change);
    if (protection.paused) {
      const outcome = undoing ? `when you resume, it will ${undoing}` : `${by} reverts it when you resume`;
      return stays(`Only while Flux is paused: ${outcome}.`);
    }
    if (undoing) {
      const forecast = atNextRun(parent, 'does that');
      return protection.offer({ ...forecast, reason: `Flux will ${undoing}. ${forecast.reason}` });
    }
    if (change.op === 'reorder' && touches(others, change.path)) {
      return unknown(`${by} restores the order of the items that Git has, and this list has others too.`, by);
    }
    return protection.offer(
      parent.object ? atNextRun(parent, 'sets this field from Git again') : unreadParent(parent),
    );
  };

  const keptByOthers = allClaims(
    writersOf(live).filter(({ manager, subresource }) => subresource || !TAKEN_OVER.test(manager)),
  );
  const isLeftToFlux = ({ standing, path }: Planned): boolean =>
    standing === true && has(takenOver, path) && !has(keptByOthers, path);
  const whenTakenOver = (change: Planned): Forecast =>
    protection.paused || !parent.object || source.read
      ? whenGitHasIt(change)
      : protection.offer(atNextRun(parent, 'takes over what kubectl set, and resets or removes this field'));

  const whenUnsure = (reason: string): Forecast =>
    protection.paused ? stays(`At least while Flux is paused. ${reason}`) : unknown(reason, by);

  return (change) => {
    if (leftAlone) return stays(`${KUSTOMIZE_GROUP}/ssa tells Flux not to update this object.`);
    if (!parent.object && parent.unread.state === 'missing' && !protection.paused)
      return unreadParent(parent);
    const ignored = isIgnored(listAt(parent.object, 'spec', 'ignore'), live, change.pointer);
    if (ignored === 'yes') return stays(`${by} ignores this field.`);
    const set = source.sets(change.path);
    if (set === true) {
      const agreement = source.read?.agreement(change);
      if (agreement) return agreement;
      return ignored === 'no'
        ? whenGitHasIt(change)
        : whenUnsure(`Git sets this field, but ${by} may ignore it.`);
    }
    if (ignored === 'no' && isLeftToFlux(change)) return whenTakenOver(change);
    if (set) return whenUnsure(set.doubt);
    const isKubectls = (item: FieldPath): boolean =>
      has(takenOver, item) && !has(reconciler, item) && source.sets(item) !== true;
    if (itemsAlong(change.path.slice(0, -1)).some(isKubectls)) {
      return whenUnsure('Flux removes what kubectl added, and this field is inside such an item.');
    }
    return stays(`Flux does not set this field${protection.paused ? ', so it outlives the pause' : ''}.`);
  };
}

function deletion(situation: Situation): Forecast {
  const { live, parent, protection } = situation;
  const by = nameOf(parent.ref);
  const skips = [
    optionSetBy(live, parent, 'reconcile', 'disabled'),
    optionSetBy(live, parent, 'ssa', 'ignore'),
  ];
  if (skips.includes('git')) return stays('Git tells Flux to skip this object.');
  if (isEmpty(claimsNow(live, parent).reconciler)) {
    return recreation(
      situation,
      unknown(`This object has the labels of ${by}, but no field that it applied.`, by),
    );
  }
  const forecast = atNextRun(parent, 'creates it again');
  const lostPause = protection.paused ? ' Its pause is deleted with it.' : '';
  return recreation(situation, { ...forecast, reason: `${forecast.reason}${lostPause}` });
}

function strips(parent: Parent, live: JsonObject, pointer: string): boolean {
  const holders = holdersOf(live, pointer);
  return (
    has(takenOverFields(live, parent), pathOfPointer(pointer)) &&
    holders.every(({ manager }) => TAKEN_OVER.test(manager))
  );
}

/** Whether Flux applied the object, and the labels that name its Kustomization are not as it left them. */
function hasLostLabels(object: JsonObject): boolean {
  const isHeld = (key: string): boolean =>
    holdersOf(object, toPointer(['metadata', 'labels', `${KUSTOMIZE_GROUP}/${key}`])).some(
      ({ manager }) => manager === MANAGER,
    );
  return hasWritten(object, MANAGER, 'Apply') && !['name', 'namespace'].every(isHeld);
}

export const kustomization: ReconcilerType = {
  ...toolkitReconciler({ apiVersion: `${KUSTOMIZE_GROUP}/v1`, kind: 'Kustomization' }),
  application: kustomizationApplication,
  // Flux goes by its inventory, and puts its labels back like any other field.
  suspects: hasLostLabels,
  search: async (kind, object, lookup) =>
    (await lookup.list(kind, {})).filter((each) => isAmong(inventoryOf(each), object)),
  manager: MANAGER,
  sourceName: 'Git',
  recipe: kustomizationRecipe,
  normalise,
  deploys: kustomizationDeploys,
  reads: readByKustomization,
  strips,
  forecaster: exceptOrphans(asOrphan, { changes, deletion }),
  stalls: stalledBy,
  prunes: prunedWith,
};
