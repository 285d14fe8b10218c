import type { Outcome } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { type Change, isConflict } from '#core/api/edit.ts';
import { type DiffLine, valueLines } from '#core/draft/change-text.ts';
import { ownerId } from '#core/fields/entries.ts';
import { fateOf } from '#core/forecast/fate.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal } from '#core/json/value.ts';

/** Changes that read the same, and that one yes can take from the same owners. */
export interface Fold {
  key: string;
  /** The first member's. */
  change: Change;
  members: { ref: ObjectRef; change: Change }[];
  /** The members had different values before. */
  varies: boolean;
}

const LONGEST_LISTED = 80;

/** An earlier value that is short can be listed beside its object, so it need not part two changes. */
function keyOf({ path, before, after, takenFrom, returnsTo, forecast, note }: Change): string {
  const isListed = typeof before !== 'object' && String(before).length <= LONGEST_LISTED;
  const owners = [takenFrom, returnsTo].map((each) => each?.map(ownerId).toSorted());
  const fate = [fateOf(forecast), forecast.reason];
  return stringifyJson({ path, before: isListed ? undefined : before, after, owners, fate, note });
}

/** The changes of several objects, like ones together, and those that need a decision first. */
export function foldChanges(outcomes: Outcome[]): Fold[] {
  const folds = new Map<string, Fold>();
  for (const { ref, result } of outcomes) {
    for (const change of result?.changes ?? []) {
      const key = keyOf(change);
      const fold = folds.get(key) ?? { key, change, members: [], varies: false };
      fold.members.push({ ref, change });
      fold.varies ||= !equal(change.before, fold.change.before);
      folds.set(key, fold);
    }
  }
  return [...folds.values()].toSorted((a, b) => Number(isConflict(b.change)) - Number(isConflict(a.change)));
}

/** Each earlier value once, with the objects that have it, and then the new value. */
export function foldLines(members: Fold['members'], nameOf: (ref: ObjectRef) => string): DiffLine[] {
  const values = new Set(members.map(({ change }) => change.before));
  const earlier = [...values].flatMap((before): DiffLine[] => {
    const holders = members.filter(({ change }) => change.before === before);
    const names = holders.map(({ ref }) => nameOf(ref)).join(', ');
    if (before === undefined) return [{ sign: ' ', text: `# not set in ${names}` }];
    return valueLines(before).map((line, index) => ({
      sign: '-',
      text: index === 0 ? `${line}  # ${names}` : line,
    }));
  });
  return [...earlier, ...valueLines(members[0]?.change.after).map((text): DiffLine => ({ sign: '+', text }))];
}
