import type { Pause } from '#core/api/pause.ts';
import { ownerOf } from '#core/fields/entries.ts';
import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { isLiftable } from './lifts.ts';
import { isAsRecorded } from './plan-pause.ts';
import { holdersOf } from './pointers.ts';
import { isDue, recordedOn } from './record.ts';
import type { Confirmation } from './switch-row.ts';
import { fieldsInForce, hasMark, isOn, type Placed, type Scene } from './switches.ts';
import { undoerOf } from './threats.ts';

function isConfirmed(carrier: JsonObject, sign: Confirmation): boolean {
  if ('field' in sign) return hasMark(carrier, sign);
  const { condition, status = 'True', reason } = sign;
  const generation = numberAt(carrier, 'metadata', 'generation');
  return listAt(carrier, 'status', 'conditions').some(
    (each) =>
      stringAt(each, 'type') === condition &&
      stringAt(each, 'status') === status &&
      (reason === undefined || stringAt(each, 'reason') === reason) &&
      (numberAt(each, 'observedGeneration') ?? generation) === generation,
  );
}

function stateWhenOn({ row: { confirmedBy }, carrier }: Placed): Pause['state'] {
  if (!confirmedBy || (confirmedBy.kind ?? carrier.kind) !== carrier.kind) return 'paused';
  return isConfirmed(carrier, confirmedBy) ? 'confirmed' : 'requested';
}

export function pauseOf(scene: Scene, placed: Placed, now: number): Pause | undefined {
  const { row, carrier } = placed;
  const entry = recordedOn(carrier).get(row.id);
  const [holder] = holdersOf(carrier, fieldsInForce(row, carrier)[0] ?? entry?.field ?? row.field);
  const owner = holder && ownerOf(holder);
  const needers = [uidOf(carrier), ...(entry?.for ?? []).map(({ uid }) => uid)];
  const forThisObject = isLiftable(placed) && needers.includes(uidOf(scene.object));
  const recorded = entry && { by: entry.by, reason: entry.reason, since: entry.since, forThisObject };

  if (!isOn(placed)) {
    if (recorded && entry.resuming) return { state: 'undone', ...recorded, resuming: true };
    return recorded && { state: 'undone', ...recorded, owner, undoneBy: undoerOf(scene, placed)?.link.ref };
  }
  const state = stateWhenOn(placed);
  // An entry's time is that of its manager's latest write, so it does not say since when.
  if (!recorded || !isAsRecorded(carrier, entry)) return { state, owner, forThisObject };
  return { state, ...recorded, until: entry.until, overdue: isDue(entry, now) || undefined };
}
