import type { Forecast } from '#core/api/edit.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import { dig, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, nameOf, refOf } from '#core/object/identity.ts';
import { REVISION } from '#core/object/well-known.ts';
import type { Parent } from '../chain.ts';
import { type Forecaster, type Judge, reverted, stays, unknown, unreadParent } from './forecaster.ts';
import { guardOf } from './guards.ts';

interface Controller {
  /** The kind that it keeps. */
  child: string;
  /** Whether it sets this field of the child back. `undefined` where that depends on more. */
  resets(pointer: string, controller: JsonObject): boolean | undefined;
  /** Whether it makes this child again when it is deleted. `undefined` where that depends on more. */
  replaces(child: JsonObject, controller: JsonObject): boolean | undefined;
}

const hasEnded = (pod: JsonObject): boolean =>
  ['Succeeded', 'Failed'].includes(stringAt(pod, 'status', 'phase') ?? '');

/** A child that loses its labels or its owner may be replaced. Nothing else of it is looked at again. */
const createsOnly: Controller['resets'] = (pointer) =>
  ['/metadata/labels', '/metadata/ownerReferences'].some((field) => pointerWithin(pointer, field))
    ? undefined
    : false;

const keepsPods: Controller = {
  child: 'Pod',
  resets: createsOnly,
  replaces: (pod) => (hasEnded(pod) ? undefined : true),
};

/** An ApplicationSet can be told to leave parts of its Applications alone, or not to update them. */
const overwritesAll = (set: JsonObject): boolean =>
  listAt(set, 'spec', 'ignoreApplicationDifferences').length === 0 &&
  !['create-only', 'create-delete'].includes(stringAt(set, 'spec', 'syncPolicy', 'applicationsSync') ?? '');

/** By the controller's group and kind. */
const CONTROLLERS: Record<string, Controller> = {
  'apps/Deployment': {
    child: 'ReplicaSet',
    resets: (pointer) => pointer === '/spec/replicas' || undefined,
    replaces: (replicaSet, deployment) =>
      dig(deployment, 'spec', 'paused') === true
        ? undefined
        : annotationOf(replicaSet, REVISION) === annotationOf(deployment, REVISION),
  },
  'apps/ReplicaSet': keepsPods,
  'apps/StatefulSet': keepsPods,
  'apps/DaemonSet': keepsPods,
  '/ReplicationController': keepsPods,
  'batch/CronJob': { child: 'Job', resets: createsOnly, replaces: () => false },
  'batch/Job': {
    ...keepsPods,
    // A deleted Pod counts as a failed one.
    replaces: (pod, job) => {
      const retries = (numberAt(job, 'spec', 'backoffLimit') ?? 0) - (numberAt(job, 'status', 'failed') ?? 0);
      return (!hasEnded(pod) && retries > 0 && dig(job, 'spec', 'suspend') !== true) || undefined;
    },
  },
  'argoproj.io/ApplicationSet': {
    child: 'Application',
    resets: (pointer, set) => (pointerWithin(pointer, '/spec') && overwritesAll(set)) || undefined,
    replaces: () => true,
  },
};

function knownController(live: JsonObject, controller: JsonObject): Controller | undefined {
  const known = CONTROLLERS[groupKindOf(controller)];
  return known?.child === refOf(live).kind ? known : undefined;
}

function changes(live: JsonObject, parent: Parent): Judge {
  const by = nameOf(parent.ref);
  return ({ pointer }) => {
    if (!parent.object) return unreadParent(parent);
    const resets = knownController(live, parent.object)?.resets(pointer, parent.object);
    if (resets) return reverted(parent, 'now', 'sets it back at once');
    if (resets === false) {
      return stays(
        `${by} does not update this ${refOf(live).kind}. The next one that it makes lacks the change.`,
      );
    }
    // What a paused operator still does is its own affair, so a pause earns no promise.
    const state = guardOf(live, parent).paused ? 'is paused, but controls' : 'controls';
    return unknown(
      `${by} ${state} this object, and may overwrite or replace it. For a lasting change, edit that.`,
      by,
    );
  };
}

function deletion(live: JsonObject, parent: Parent): Forecast {
  if (!parent.object) return unreadParent(parent);
  const by = nameOf(parent.ref);
  if (stringAt(parent.object, 'metadata', 'deletionTimestamp'))
    return unknown(`${by} controls this object, and is being deleted.`, by);
  const replaces = knownController(live, parent.object)?.replaces(live, parent.object);
  if (replaces === undefined) return unknown(`${by} controls this object, and may create it again.`, by);
  return replaces ? reverted(parent, 'now', 'replaces it') : stays(`${by} does not create this one again.`);
}

export const controllerForecaster: Forecaster = { changes, deletion };
