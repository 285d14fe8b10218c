import type { Change, Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, type Parent } from '../chain.ts';

export type Planned = Omit<Change, 'forecast'>;

/** What one kind of reconciler will do. For a deletion, `reverted` means that the object comes back. */
export interface Forecaster {
  /** Studies the object once, for any number of changes. */
  changes(live: JsonObject, parent: Parent): (change: Planned) => Forecast;
  deletion(live: JsonObject, parent: Parent): Forecast;
}

export const stays = (reason: string): Forecast => ({ verdict: 'stays', reason });

export const unknown = (reason: string, by?: string): Forecast => ({ verdict: 'unknown', reason, by });

const UNREAD = {
  missing: 'is not in this cluster',
  forbidden: 'is not yours to read',
  unreachable: 'could not be read',
};

export function unreadParent({ ref, unread }: Parent & { object?: undefined }): Forecast {
  return unknown(`${nameOf(ref)} manages this object, but ${UNREAD[unread.state]}.`, nameOf(ref));
}

/** An autoscaler writes this field without having to own it, so its owners prove nothing. */
export function autoscaled({ pointer }: Planned): Forecast | undefined {
  return pointer === '/spec/replicas'
    ? unknown('An autoscaler, if there is one, will set this field again.')
    : undefined;
}
