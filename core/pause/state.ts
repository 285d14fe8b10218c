import type { Pause } from '#core/api/pause.ts';
import { ownerOf } from '#core/fields/entries.ts';
import { holdersOf } from '#core/fields/pointers.ts';
import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Confirmation } from '#core/reconcilers/switch.ts';
import { isAsRecorded } from './plan-pause.ts';
import { proposalViews, waitsToLand } from './proposals.ts';
import { isDue, recordedOn } from './record.ts';
import { isResumable } from './resume-steps.ts';
import { isLeftover, wasRolledBack } from './rollback.ts';
import { fieldsInForce, isOn, matchesField, type PauseOption, type ReconciledObject } from './switches.ts';
import { canTakeOver } from './take-over.ts';
import { undoerOf } from './threats.ts';

function isConfirmed(target: JsonObject, sign: Confirmation): boolean {
  if ('field' in sign) return matchesField(target, sign);
  const { condition, status = 'True', reason, alsoIn } = sign;
  const generation = numberAt(target, 'metadata', 'generation');
  const more = alsoIn ? listAt(target, 'status', alsoIn, 'conditions') : [];
  return [...listAt(target, 'status', 'conditions'), ...more].some(
    (each) =>
      stringAt(each, 'type') === condition &&
      stringAt(each, 'status') === status &&
      (reason === undefined || stringAt(each, 'reason') === reason) &&
      (numberAt(each, 'observedGeneration') ?? generation) === generation,
  );
}

function stateWhenOn({ definition: { confirmedBy }, target }: PauseOption): Pause['state'] {
  if (!confirmedBy || (confirmedBy.kind ?? target.kind) !== target.kind) return 'paused';
  return isConfirmed(target, confirmedBy) ? 'confirmed' : 'requested';
}

export function pauseOf(reconciled: ReconciledObject, option: PauseOption, now: number): Pause | undefined {
  const { definition, target } = option;
  const entry = recordedOn(target).get(definition.id);
  const [holder] = holdersOf(
    target,
    fieldsInForce(definition, target)[0] ?? entry?.field ?? definition.field,
  );
  const owner = holder && ownerOf(holder);
  const covered = [uidOf(target), ...(entry?.for ?? []).map(({ uid }) => uid)];
  const forThisObject = isResumable(option) && covered.includes(uidOf(reconciled.object));
  const recorded = entry && { by: entry.by, reason: entry.reason, since: entry.since, forThisObject };

  if (wasRolledBack(option)) return { state: 'undone', rollback: true, forThisObject };
  if (!isOn(option)) {
    if (recorded && entry.resuming) return { state: 'undone', ...recorded, resuming: true };
    return (
      recorded && { state: 'undone', ...recorded, owner, undoneBy: undoerOf(reconciled, option)?.link.ref }
    );
  }
  // Nobody paused what never ran by itself, such as an Application with manual sync.
  if (!isResumable(option)) return undefined;
  const state = stateWhenOn(option);
  // An entry's time is that of its manager's latest write, so it does not say since when.
  if (!recorded || !isAsRecorded(target, entry)) {
    const [rollback, takeOver] = [isLeftover(option) || undefined, canTakeOver(option) || undefined];
    return { state, owner, forThisObject, rollback, canTakeOver: takeOver };
  }
  return {
    state,
    ...recorded,
    until: entry.until,
    overdue: isDue(entry, now) || undefined,
    untilLanded: waitsToLand(entry) || undefined,
    proposals: proposalViews(entry),
  };
}
