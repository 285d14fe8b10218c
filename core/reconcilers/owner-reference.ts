import type { Forecast } from '#core/api/edit.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { groupOf, nameOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { type Judge, reverted, type Situation, stays, unknown, unreadParent } from './forecaster.ts';
import type { Parent } from './parent.ts';
import type { ReconcilerType } from './tool.ts';

/** A kind whose behaviour towards its children is known. Of any other, the forecast is "unknown". */
export interface Controller {
  /** As "apps/Deployment". */
  groupKind: string;
  /** The kind that it keeps. */
  child: string;
  /** Whether it sets this field of the child back. `undefined` where that depends on more. */
  resets(pointer: string, controller: JsonObject): boolean | undefined;
  /** Whether it makes this child again when it is deleted. `undefined` where that depends on more. */
  replaces(child: JsonObject, controller: JsonObject): boolean | undefined;
  overwritesUnless?: ReconcilerType['overwritesUnless'];
}

function changes({ live, parent, protection }: Situation, known?: Controller): Judge {
  const by = nameOf(parent.ref);
  return ({ pointer }) => {
    if (!parent.object) return unreadParent(parent);
    const resets = known?.resets(pointer, parent.object);
    if (resets) return reverted(parent, 'now', 'sets it back at once');
    if (resets === false) {
      return stays(
        `${by} does not update this ${refOf(live).kind}. The next one that it makes lacks the change.`,
      );
    }
    // Operators differ in what they still do while paused, so even then the verdict is unknown.
    const state = protection.paused ? 'is paused, but controls' : 'controls';
    return unknown(
      `${by} ${state} this object, and may overwrite or replace it. For a lasting change, edit that.`,
      by,
    );
  };
}

function deletion({ live, parent }: Situation, known?: Controller): Forecast {
  if (!parent.object) return unreadParent(parent);
  const by = nameOf(parent.ref);
  if (stringAt(parent.object, 'metadata', 'deletionTimestamp'))
    return unknown(`${by} controls this object, and is being deleted.`, by);
  const replaces = known?.replaces(live, parent.object);
  if (replaces === undefined) return unknown(`${by} controls this object, and may create it again.`, by);
  return replaces ? reverted(parent, 'now', 'replaces it') : stays(`${by} does not create this one again.`);
}

/** Whatever an object's ownerReference names as its controller, known or not. */
export function byOwnerReference(controllers: Controller[]): ReconcilerType {
  const controllerFor = ({ ref }: Parent): Controller | undefined =>
    controllers.find(({ groupKind }) => groupKind === `${groupOf(ref.apiVersion)}/${ref.kind}`);
  const known = ({ live, parent }: Situation): Controller | undefined => {
    const controller = controllerFor(parent);
    return controller?.child === refOf(live).kind ? controller : undefined;
  };
  return {
    role: 'controller',
    kinds: [],
    find: controllerOf,
    overwritesUnless: (parent, object, pointer) =>
      controllerFor(parent)?.overwritesUnless?.(parent, object, pointer),
    forecaster: {
      changes: (situation) => changes(situation, known(situation)),
      deletion: (situation) => deletion(situation, known(situation)),
    },
  };
}
