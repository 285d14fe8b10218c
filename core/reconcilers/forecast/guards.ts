import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Parent } from '../chain.ts';
import { valueAtPointer } from '../pointers.ts';
import { recordedOn } from '../record.ts';
import { isOn, type Placed, switchesAgainst } from '../switches.ts';
import type { Evidence } from './forecaster.ts';

/** What some switches do about a reconciler. */
interface Guard {
  paused: boolean;
  /** Names the narrowest switch that would prevent this. */
  offer(forecast: Forecast): Forecast;
}

/** An Application that never had automated sync is not paused: it is synced by hand. */
const wasSet = ({ row, carrier }: Placed): boolean =>
  row.kind === 'protect' ||
  recordedOn(carrier).has(row.id) ||
  [row.field, ...(row.alsoAt ?? [])].some((field) => valueAtPointer(carrier, field) !== undefined);

/** With `only`, a switch on the object itself is left out: it may be deleted with it, or not reach far enough. */
export function guardOf(
  live: JsonObject,
  parent: Parent,
  { table, only }: Pick<Evidence, 'table'> & { only?: 'stop' } = {},
): Guard {
  const switches = switchesAgainst(parent, live, table).filter(({ row }) => !only || row.kind === only);
  const preventedBy = switches.find((placed) => !isOn(placed))?.row.id;
  return {
    paused: switches.some((placed) => isOn(placed) && wasSet(placed)),
    offer: (forecast) => (forecast.verdict === 'reverted' ? { preventedBy, ...forecast } : forecast),
  };
}
