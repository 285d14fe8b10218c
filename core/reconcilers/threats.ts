import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { isApplicationSet, isSpared } from './application-set.ts';
import type { Link } from './chain.ts';
import { holdersOf } from './pointers.ts';
import { RECORD_POINTER, recordedOn } from './record.ts';
import { isOn, type Placed, type Scene, stopSwitchesOf, switchesAgainst } from './switches.ts';

/** A reconciler that will undo a pause, and its own switch, if it has one. */
export interface Undoer {
  link: Link;
  message: string;
  remedy?: Placed;
}

/** The links that may reconcile this member of the scene. One that applies itself stops when it is paused. */
function linksAbove({ object, chain }: Scene, carrier: JsonObject): Link[] {
  const isCarrier = (link: Link): boolean =>
    link.object !== undefined && uidOf(link.object) === uidOf(carrier);
  const depth = uidOf(carrier) === uidOf(object) ? 0 : chain.find(isCarrier)?.depth;
  return chain.filter((link) => link.depth - 1 === depth && !isCarrier(link));
}

/** Who spells the switch out as running. Our pause takes their claim, so then the record tells. */
function opponentsOf({ row, carrier }: Placed): string[] {
  if (!isOn({ row, carrier })) {
    return holdersOf(carrier, row.field).map(({ manager }) => manager);
  }
  const previous = recordedOn(carrier).get(row.id)?.previous;
  return previous && 'owners' in previous ? previous.owners.map(({ manager }) => manager) : [];
}

/** Why this reconciler sets the switch back whenever it runs, if it does. */
function causeOfUndoing({ table }: Scene, placed: Placed, link: Link): string | undefined {
  const { row, carrier } = placed;
  if (isApplicationSet(link)) {
    if (isSpared(link, carrier, row.field)) return undefined;
    const list = row.field.startsWith('/metadata/') ? 'preservedFields' : 'ignoreApplicationDifferences';
    return `it overwrites the switch unless its ${list} names it`;
  }
  // A reconciler reads its own opt-out from the live object before it writes.
  if (row.kind === 'protect' && row.from === link.tie.id) return undefined;
  if (row.kind === 'stop' && row.flowsDown && link.tie.id === 'controller' && link.object) {
    if (stopSwitchesOf(link.object, table).some((theirs) => theirs.row === row))
      return 'it passes its own setting down';
  }
  return opponentsOf(placed).some((manager) => manager === link.tie.manager)
    ? 'its source sets the same field'
    : undefined;
}

export function undoerOf(scene: Scene, placed: Placed): Undoer | undefined {
  for (const link of linksAbove(scene, placed.carrier)) {
    const cause = causeOfUndoing(scene, placed, link);
    if (!cause) continue;
    const guards = switchesAgainst(link, placed.carrier, scene.table);
    const remedy = guards.find(({ row }) => row.kind === 'stop');
    const message = `${nameOf(link.ref)} will undo the pause of ${nameOf(refOf(placed.carrier))}: ${cause}.`;
    return { link, message, remedy };
  }
  return undefined;
}

/** An undoer that nothing holds back at present. */
export function threatTo(scene: Scene, placed: Placed): Undoer | undefined {
  const undoer = undoerOf(scene, placed);
  return undoer && !switchesAgainst(undoer.link, placed.carrier, scene.table).some(isOn) ? undoer : undefined;
}

/** The parents to pause so that this pause holds, nearest first, each with the pause that needs it. */
export function remediesFor(scene: Scene, child: Placed): { remedy: Placed; child: Placed }[] {
  // Each step goes one link up the chain, so this ends.
  const remedy = undoerOf(scene, child)?.remedy;
  return remedy ? [{ remedy, child }, ...remediesFor(scene, remedy)] : [];
}

/** The ApplicationSet that will wipe the record of a pause on this carrier. */
export const recordWiperOf = (scene: Scene, carrier: JsonObject): Link | undefined =>
  linksAbove(scene, carrier).find(
    (link) => isApplicationSet(link) && !isSpared(link, carrier, RECORD_POINTER),
  );
