import type { Change, Forecast } from '#core/api/edit.ts';
import { touches } from '#core/fields/field-set.ts';
import type { FieldPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { claimsNow } from './claims.ts';
import { intervalOf, type Parent } from './parent.ts';

export type Planned = Omit<Change, 'forecast'> & {
  /** The change is already in the cluster, and not one that is about to be written. */
  standing?: boolean;
};

/** What some switches do about a reconciler. */
export interface Protection {
  paused: boolean;
  /** Adds to a forecast the narrowest switch that would prevent it. */
  offer(forecast: Forecast): Forecast;
}

/** An object, one of its reconcilers, and the pauses between them. */
export interface Situation {
  live: JsonObject;
  parent: Parent;
  /** By any switch, on the object or on the reconciler. */
  protection: Protection;
  /** By a switch on the reconciler. One on the object is deleted with it, and may not stop every write. */
  suspension: Protection;
}

/** What is known of a reconciler's source: Git, a chart or a file. */
export interface Source {
  /** Whether it sets this field, or why the object does not tell. */
  sets(path: FieldPath): boolean | { doubt: string };
  /** The reconciler has applied this object client-side, and left a copy of the manifest on it. */
  clientSide: boolean;
  /** Present if the source was rendered, and not only inferred. Both are for a field that it `sets`. */
  read?: {
    /** The forecast for a change that leaves the field as the source has it. */
    agreement(change: Planned): Forecast | undefined;
    /** Follows "will": "set this back to 2.4.0, from prod/kustomization.yaml:14". */
    undoing(change: Planned): string;
  };
}

/** Whether one of a tool's rules covers a field, where some rules cannot be evaluated here. */
export type Answer = 'yes' | 'no' | 'maybe';

/** Forecasts one change. Returns nothing for a field that the reconciler never touches. */
export type Judge = (change: Planned) => Forecast | undefined;

/** What one kind of reconciler will do. For a deletion, `reverted` means that the object comes back. */
export interface Forecaster {
  /** Studies the object once, for any number of changes. */
  changes(situation: Situation, source: Source): Judge;
  deletion(situation: Situation): Forecast | undefined;
  /** Whether the object has the reconciler's marks, and is certainly not applied by it. */
  isOrphan?(marked: Marked): boolean;
}

export type Marked = Pick<Situation, 'live' | 'parent'>;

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

export const atUpgrade = (parent: Parent, outcome: string): Forecast =>
  reverted(parent, 'next-deploy', `${outcome} at its next upgrade`);

export function unreadParent({ type, ref, unread }: Parent & { object?: undefined }): Forecast {
  const by = nameOf(ref);
  if (unread.state === 'missing' && type.appliesRemotely) {
    return unknown(`${by} is not in this cluster: the object is managed from elsewhere, or no longer.`, by);
  }
  const why = {
    missing: 'is not in this cluster',
    forbidden: 'is not yours to read. It may undo this, unless its source gets the change too',
    unreachable: `could not be read. ${unread.message.replace(/\.$/, '')}`,
  };
  return unknown(`${by} manages this object, but ${why[unread.state]}.`, by);
}

/** For a reconciler that writes the whole object anew: what its source lacks is undone like the rest. */
export const wholeObject = (source: Source): Source => ({ ...source, sets: () => true });

function withUndoing(forecast: Forecast, { read }: Source, change: Planned): Forecast {
  if (!read || forecast.verdict === 'stays') return forecast;
  const verb = forecast.verdict === 'reverted' ? 'will' : 'would';
  return { ...forecast, reason: `${forecast.reason} It ${verb} ${read.undoing(change)}.` };
}

/** The usual deployer: it puts back what its source sets, in the way that `undoes` says, and nothing else. */
export function judgeBySource(
  { live, parent, protection }: Situation,
  source: Source,
  undoes: (change: Planned) => Forecast,
): Judge {
  const by = nameOf(parent.ref);
  const { others } = claimsNow(live, parent);
  return (change) => {
    if (!parent.object) return unreadParent(parent);
    const set = source.sets(change.path);
    if (set === false)
      return stays(`${by} does not set this field${protection.paused ? ', so it outlives the pause' : ''}.`);
    const forecast = source.read?.agreement(change) ?? withUndoing(undoes(change), source, change);
    if (forecast.verdict === 'stays') return forecast;
    if (set !== true || forecast.verdict === 'unknown') {
      const doubt = set === true ? forecast.reason : set.doubt;
      return protection.paused ? stays(`At least while ${by} is paused. ${doubt}`) : unknown(doubt, by);
    }
    if (protection.paused) return stays(`Only while ${by} is paused. After you resume: ${forecast.reason}`);
    if (change.op === 'reorder' && !source.read && !source.clientSide && touches(others, change.path)) {
      return unknown(`${by} restores the order of its own items, and this list has others too.`, by);
    }
    return protection.offer(forecast);
  };
}

/** A deleted object comes back as `forecast` says, unless its reconciler is stopped. */
export function recreation({ parent, suspension }: Situation, forecast: Forecast): Forecast {
  if (!parent.object) return unreadParent(parent);
  return suspension.paused
    ? stays(`${nameOf(parent.ref)} is paused, and creates it again once it is resumed.`)
    : suspension.offer(forecast);
}
