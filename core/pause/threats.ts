import { holdersOf } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import type { Link } from '#core/reconcilers/chain.ts';
import { RECORD_POINTER, recordedOn } from './record.ts';
import {
  fieldsInForce,
  isOn,
  type PauseOption,
  type ReconciledObject,
  stopSwitchesOf,
  switchesAgainst,
} from './switches.ts';

/** A reconciler that will undo a pause, and its own switch, if it has one. */
export interface Undoer {
  link: Link;
  message: string;
  remedy?: PauseOption;
}

/** The links just above the target. One that applies itself is left out: once paused, it undoes nothing. */
function linksAbove({ object, chain }: ReconciledObject, target: JsonObject): Link[] {
  const isTarget = (link: Link): boolean => link.object !== undefined && uidOf(link.object) === uidOf(target);
  const depth = uidOf(target) === uidOf(object) ? 0 : chain.find(isTarget)?.depth;
  return chain.filter((link) => link.depth - 1 === depth && !isTarget(link));
}

/** The managers that set the switch's field to its running value. During a pause, only the record knows them. */
function opponentsOf({ definition, target }: PauseOption): string[] {
  if (!isOn({ definition, target })) {
    return holdersOf(target, definition.field).map(({ manager }) => manager);
  }
  const previous = recordedOn(target).get(definition.id)?.previous;
  return previous && 'owners' in previous ? previous.owners.map(({ manager }) => manager) : [];
}

/** Why this reconciler sets the switch back whenever it runs, if it does. */
function causeOfUndoing(
  { definitions }: ReconciledObject,
  option: PauseOption,
  link: Link,
): string | undefined {
  const { definition, target } = option;
  const exemption = link.type.overwritesUnless?.(link, target, definition.field);
  if (exemption) return `it overwrites the switch unless its ${exemption} names it`;
  // A reconciler reads its own opt-out from the live object before it writes.
  if (definition.kind === 'protect' && definition.from === link.type) return undefined;
  if (definition.kind === 'stop' && definition.flowsDown && link.type.role === 'controller' && link.object) {
    if (stopSwitchesOf(link.object, definitions).some((theirs) => theirs.definition === definition))
      return 'it passes its own setting down';
  }
  const stripped = fieldsInForce(definition, target).map((field) => link.type.strips?.(link, target, field));
  if (stripped.length > 0 && stripped.every(Boolean))
    return 'it removes what kubectl sets, so take the pause over to keep it';
  return opponentsOf(option).some((manager) => manager === link.type.manager)
    ? 'its source sets the same field'
    : undefined;
}

export function undoerOf(reconciled: ReconciledObject, option: PauseOption): Undoer | undefined {
  for (const link of linksAbove(reconciled, option.target)) {
    const cause = causeOfUndoing(reconciled, option, link);
    if (!cause) continue;
    const protections = switchesAgainst(link, option.target, reconciled.definitions);
    const remedy = protections.find(({ definition }) => definition.kind === 'stop');
    const message = `${nameOf(link.ref)} will undo the pause of ${nameOf(refOf(option.target))}: ${cause}.`;
    return { link, message, remedy };
  }
  return undefined;
}

/** An undoer that nothing holds back at present. */
export function threatTo(reconciled: ReconciledObject, option: PauseOption): Undoer | undefined {
  const undoer = undoerOf(reconciled, option);
  return undoer && !switchesAgainst(undoer.link, option.target, reconciled.definitions).some(isOn)
    ? undoer
    : undefined;
}

/** The parents to pause so that this pause holds, nearest first, each with the pause that needs it. */
export function remediesFor(
  reconciled: ReconciledObject,
  child: PauseOption,
): { remedy: PauseOption; child: PauseOption }[] {
  // Each step goes one link up the chain, so this ends.
  const remedy = undoerOf(reconciled, child)?.remedy;
  return remedy ? [{ remedy, child }, ...remediesFor(reconciled, remedy)] : [];
}

/** Says so if a reconciler will wipe the record of a pause on this target. */
export function recordWipeWarning(reconciled: ReconciledObject, target: JsonObject): string | undefined {
  for (const link of linksAbove(reconciled, target)) {
    const exemption = link.type.overwritesUnless?.(link, target, RECORD_POINTER);
    if (exemption) {
      return `${nameOf(link.ref)} wipes the record of this pause, unless its ${exemption} names the annotation kadastre/pause.`;
    }
  }
  return undefined;
}
