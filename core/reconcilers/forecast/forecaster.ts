import type { Owner } from '#core/api/common.ts';
import type { Change, Forecast } from '#core/api/edit.ts';
import type { Shape } from '#core/fields/shape.ts';
import type { Json, JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { intervalOf, type Parent } from '../chain.ts';
import type { Switch } from '../switch-row.ts';

export type Planned = Omit<Change, 'forecast'> & {
  /** It was made earlier, so the field keeps the managers that it has. */
  standing?: boolean;
};

export interface Evidence {
  shape: Shape;
  /** The manifest that a client-side apply left in an annotation. */
  lastApplied?: Json;
  /** In an undo, whether a change puts back the earlier state. */
  restores?: (change: Planned, shape: Shape) => boolean;
  /** The switches, with the user's own. */
  table?: readonly Switch[];
}

/** Gives nothing for a change that is none of its reconciler's business. */
export type Judge = (change: Planned) => Forecast | undefined;

/** What one kind of reconciler will do. For a deletion, `reverted` means that the object comes back. */
export interface Forecaster {
  /** Studies the object once, for any number of changes. */
  changes(live: JsonObject, parent: Parent, evidence: Evidence): Judge;
  deletion(live: JsonObject, parent: Parent): Forecast | undefined;
}

export const stays = (reason: string): Forecast => ({ verdict: 'stays', reason });

export const unknown = (reason: string, by?: string): Forecast => ({ verdict: 'unknown', reason, by });

export function blocks(by: string, reason: string): Forecast {
  return { verdict: 'blocks', reason, by, when: 'next-deploy' };
}

/** `outcome` follows the reconciler's name: "sets it back at once". */
export function reverted({ ref }: Parent, when: Forecast['when'], outcome: string): Forecast {
  return { verdict: 'reverted', reason: `${nameOf(ref)} ${outcome}.`, by: nameOf(ref), when };
}

export function atNextRun(parent: Parent, outcome: string): Forecast {
  const interval = intervalOf(parent);
  return reverted(parent, 'interval', `${outcome} ${interval ? `within ${interval}` : 'at its next run'}`);
}

export function unreadParent({ tie, ref, unread }: Parent & { object?: undefined }): Forecast {
  const by = nameOf(ref);
  if (unread.state === 'missing' && tie.reachesOut) {
    return unknown(`${by} is not in this cluster: the object is managed from elsewhere, or no longer.`, by);
  }
  const why = {
    missing: 'is not in this cluster',
    forbidden: 'is not yours to read',
    unreachable: `could not be read. ${unread.message.replace(/\.$/, '')}`,
  };
  return unknown(`${by} manages this object, but ${why[unread.state]}.`, by);
}

/** Whether this owner is the reconciler. Add-ons are written as "deploy@node", and autoscalers only scale. */
export function isOf({ tie }: Parent, { manager, subresource }: Owner): boolean {
  if (tie.id === 'autoscaler') return subresource === 'scale';
  return tie.id === 'k3s-addon' ? manager.startsWith('deploy@') : manager === tie.manager;
}
