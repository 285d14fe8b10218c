import type { Pause, SwitchView } from '#core/api/pause.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { nameOf } from '#core/object/identity.ts';

/** "Flux for this object is paused by alice". The page and the commands add when and why. */
export function describePause({ subject }: SwitchView, pause: Pause): string {
  const { state, by, owner, undoneBy, resuming, rollback } = pause;
  if (rollback) {
    return state === 'undone'
      ? `A rollback removed the pause of ${subject}`
      : `A rollback brought back an old pause of ${subject}`;
  }
  if (resuming) return `A resume has not finished lifting the pause of ${subject} by ${by}`;
  const writer = owner && describeOwner(owner).name;
  if (state === 'undone') {
    const undoer = undoneBy ? nameOf(undoneBy) : (writer ?? 'Someone');
    return `${undoer} undid the pause of ${subject} by ${by}`;
  }
  const pauser = by ?? writer;
  return `${subject.charAt(0).toUpperCase()}${subject.slice(1)} is paused${pauser ? ` by ${pauser}` : ''}`;
}

export const describeSwitch = ({ effect, reach }: SwitchView): string => `${effect} Covers ${reach}.`;
