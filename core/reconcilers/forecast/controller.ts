import type { Forecast } from '#core/api/edit.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { nameOf, type Parent } from '../chain.ts';
import { type Forecaster, type Planned, stays, unknown, unreadParent } from './forecaster.ts';

interface Controller {
  /** The kind that it keeps. */
  child: string;
  /** The child's fields that it sets back. */
  resets?: string[];
  /** Whether it makes this child again when it is deleted. `undefined` where that depends on more. */
  replaces(child: JsonObject, controller: JsonObject): boolean | undefined;
}

const REVISION = 'deployment.kubernetes.io/revision';

const keepsPods: Controller = {
  child: 'Pod',
  replaces: (pod) =>
    ['Succeeded', 'Failed'].includes(stringAt(pod, 'status', 'phase') ?? '') ? undefined : true,
};

/** By the controller's apiVersion and kind. */
const CONTROLLERS: Record<string, Controller> = {
  'apps/v1 Deployment': {
    child: 'ReplicaSet',
    resets: ['/spec/replicas'],
    replaces: (replicaSet, deployment) =>
      dig(deployment, 'spec', 'paused') === true
        ? undefined
        : annotationOf(replicaSet, REVISION) === annotationOf(deployment, REVISION),
  },
  'apps/v1 ReplicaSet': keepsPods,
  'apps/v1 StatefulSet': keepsPods,
  'apps/v1 DaemonSet': keepsPods,
  'v1 ReplicationController': keepsPods,
};

function knownController(live: JsonObject, { ref }: Parent): Controller | undefined {
  const controller = CONTROLLERS[`${ref.apiVersion} ${ref.kind}`];
  return controller?.child === refOf(live).kind ? controller : undefined;
}

function atOnce({ ref }: Parent, outcome: string): Forecast {
  return {
    verdict: 'reverted',
    reason: `${nameOf(ref)} ${outcome} at once.`,
    by: nameOf(ref),
    when: 'now',
  };
}

function changes(live: JsonObject, parent: Parent): (change: Planned) => Forecast {
  const by = nameOf(parent.ref);
  return ({ pointer }) => {
    if (!parent.object) return unreadParent(parent);
    if (knownController(live, parent)?.resets?.includes(pointer)) return atOnce(parent, 'sets it back');
    return unknown(
      `${by} controls this object, and may overwrite or replace it. For a lasting change, edit that.`,
      by,
    );
  };
}

function deletion(live: JsonObject, parent: Parent): Forecast {
  if (!parent.object) return unreadParent(parent);
  const by = nameOf(parent.ref);
  if (stringAt(parent.object, 'metadata', 'deletionTimestamp'))
    return unknown(`${by} controls this object, and is being deleted.`, by);
  const replaces = knownController(live, parent)?.replaces(live, parent.object);
  if (replaces === undefined) return unknown(`${by} controls this object, and may create it again.`, by);
  return replaces ? atOnce(parent, 'replaces it') : stays(`${by} no longer uses it.`);
}

export const controllerForecaster: Forecaster = { changes, deletion };
