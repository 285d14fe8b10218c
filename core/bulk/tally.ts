import type { Outcome } from '#core/api/bulk.ts';
import { countOf } from '#core/words.ts';

const REST: [Outcome['status'], string][] = [
  ['unchanged', 'already so'],
  ['moved', 'changed by someone else'],
  ['failed', 'not written'],
  ['unconfirmed', 'not confirmed'],
  ['skipped', 'left out'],
];

/** "Changed 3 of 5 objects. 1 not written, 1 left out." */
export function tally(done: string, outcomes: Outcome[], total: number): string {
  const count = (wanted: Outcome['status']): number =>
    outcomes.filter(({ status }) => status === wanted).length;
  const rest = REST.filter(([status]) => count(status) > 0).map(
    ([status, words]) => `${count(status)} ${words}`,
  );
  const lead = `${done} ${count('done')} of ${countOf(total, 'object')}.`;
  return rest.length > 0 ? `${lead} ${rest.join(', ')}.` : lead;
}
