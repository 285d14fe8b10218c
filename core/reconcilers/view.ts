import type { Pause, Reconciler, Reconciliation, SwitchView } from '#core/api/pause.ts';
import { ownerOf } from '#core/fields/entries.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { intervalOf, type Link, nameOf } from './chain.ts';
import { isAsRecorded } from './plan.ts';
import { holdersOf, valueAtPointer } from './pointers.ts';
import { recordedOn, recordProblem } from './record.ts';
import { fieldsInForce, isOn, type Placed, stopSwitchesOf, switchesFor } from './switches.ts';

function stateOf({ object, unread }: Link): Pick<Reconciler, 'state' | 'message'> {
  if (unread) return unread;
  if (stopSwitchesOf(object).some(isOn)) return { state: 'paused' };
  const ready = listAt(object, 'status', 'conditions').find((each) => stringAt(each, 'type') === 'Ready');
  if (stringAt(ready, 'status') !== 'False') return { state: 'active' };
  return { state: 'failing', message: stringAt(ready, 'message') };
}

export function pauseOf({ row, carrier }: Placed, object: JsonObject): Pause | undefined {
  const entry = recordedOn(carrier).get(row.id);
  const [inForce] = fieldsInForce(row, carrier);
  const [holder] = holdersOf(carrier, inForce ?? row.field);
  const owner = holder && ownerOf(holder);
  const forThisObject = [uidOf(carrier), ...(entry?.for ?? []).map(({ uid }) => uid)].includes(uidOf(object));
  const recorded = entry && { by: entry.by, reason: entry.reason, since: entry.since, forThisObject };
  if (inForce === undefined) return recorded && { state: 'undone', ...recorded, owner };
  if (recorded && isAsRecorded(carrier, entry)) return { state: 'paused', ...recorded };
  // An entry's time is that of its manager's latest write, so it does not say since when.
  return { state: 'paused', owner, forThisObject };
}

function wordsFor({ row, carrier, against }: Placed): Pick<SwitchView, 'subject' | 'reach'> {
  if (row.kind === 'protect') return { subject: `${row.tool} for this object`, reach: 'this object' };
  const ref = refOf(carrier);
  const subject = against ? nameOf(ref) : `this ${ref.kind}`;
  const inventory = row.inventory && valueAtPointer(carrier, row.inventory);
  if (!Array.isArray(inventory) || inventory.length < 2)
    return { subject, reach: `all that ${ref.name} does` };
  return { subject, reach: `all ${inventory.length} objects of ${ref.name}` };
}

export function viewOf(object: JsonObject, chain: Link[]): Reconciliation {
  const switches = switchesFor(
    object,
    chain.filter(({ depth }) => depth === 1),
  );
  return {
    reconcilers: chain.map((link) => ({
      ref: link.ref,
      depth: link.depth,
      interval: intervalOf(link),
      ...stateOf(link),
    })),
    switches: switches.map((placed) => ({
      id: placed.row.id,
      kind: placed.against ? 'protect' : 'stop',
      on: refOf(placed.carrier),
      effect: placed.row.effect,
      ...wordsFor(placed),
      pause: pauseOf(placed, object),
    })),
    warnings: [...new Set(switches.flatMap(({ carrier }) => recordProblem(carrier) ?? []))],
  };
}
