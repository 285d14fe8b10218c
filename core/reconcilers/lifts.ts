import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Parent } from './chain.ts';
import { recordedOn } from './record.ts';
import type { Switch } from './switch-table.ts';
import { chooseSwitch, isOn, type Placed, switchesAgainst, switchesFor } from './switches.ts';

/** One switch that a resume has to write. */
export interface Lift {
  id: string;
  carrier: JsonObject;
  row?: Switch;
  /** Release only this object's need for the switch. */
  onlyFor?: string;
}

const liftOf = ({ row, carrier }: Placed): Lift => ({ id: row.id, row, carrier });

const isSet = (placed: Placed): boolean => isOn(placed) || recordedOn(placed.carrier).has(placed.row.id);

/**
 * A named switch is lifted whoever needs it. With no name, all of the object's own are, and
 * a reconciler is released only if it was paused for this object.
 */
export function liftsFor(object: JsonObject, parents: Parent[], id: string | undefined): Lift[] {
  const uid = uidOf(object);
  const switches = switchesFor(object, parents);
  const own = switches.filter(({ carrier }) => uidOf(carrier) === uid);
  // Recorded, but no longer offered: the object may have lost its tie during the pause.
  const leftovers = [...recordedOn(object).keys()]
    .filter((recorded) => !own.some(({ row }) => row.id === recorded))
    .map((recorded) => ({ id: recorded, carrier: object }));

  if (id !== undefined) {
    const leftover = leftovers.filter((lift) => lift.id === id);
    return leftover.length > 0 ? leftover : [chooseSwitch(object, switches, id)].filter(isSet).map(liftOf);
  }
  const needed = parents
    .flatMap((parent) => switchesAgainst(parent, object))
    .filter(({ carrier }) => uidOf(carrier) !== uid)
    .filter(({ row, carrier }) =>
      recordedOn(carrier)
        .get(row.id)
        ?.for.some((need) => need.uid === uid),
    )
    .map(({ row, carrier }) => ({ id: row.id, row, carrier, onlyFor: uid }));
  return [...own.filter(isSet).map(liftOf), ...leftovers, ...needed];
}
