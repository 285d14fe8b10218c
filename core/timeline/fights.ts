import type { FieldChange, Fight, TimelineEntry } from '#core/api/timeline.ts';
import { groupBy } from '#core/group-by.ts';
import { equal } from '#core/json/value.ts';
import { fieldHistories, type Step } from './field-history.ts';

/** Flux is often set to reconcile once an hour, so that two rounds with it take this long. */
export const FIGHT_WINDOW_MS = 3 * 3_600_000;
const FEWEST_FLIPS = 4;
const FEWEST_RETURNS = 2;
/** A fight is over after this many of its longest lulls, within the bounds below. */
const LULLS_TO_END = 2;
const SHORTEST_PEACE_MS = 2 * 60_000;
const LONGEST_PEACE_MS = 75 * 60_000;

/** All that one manager did to a field before another took over. */
type Turn = Step & { manager: string };

function turnsOf(steps: Step[]): Turn[] {
  const turns: Turn[] = [];
  for (const step of steps) {
    const { manager } = step.entry;
    if (manager === undefined) continue;
    const before = turns.at(-1)?.manager === manager ? turns.pop()?.before : step.before;
    turns.push({ ...step, before, manager });
  }
  return turns;
}

const timeOf = ({ entry }: Turn): number => Date.parse(entry.time);
const lullsOf = (turns: Turn[]): number[] =>
  turns.map((turn, index) => timeOf(turn) - timeOf(turns[index - 1] ?? turn));

/** Whether it undoes the turn before, or repeats its manager's last. Values that are withheld may do either. */
function isReturn(turn: Turn, index: number, turns: Turn[]): boolean {
  const previous = turns[index - 1];
  if (!previous) return false;
  if (turn.withheld || equal(turn.after, previous.before)) return true;
  const own = turns
    .slice(Math.max(0, index - FEWEST_FLIPS), index)
    .findLast(({ manager }) => manager === turn.manager);
  return own !== undefined && equal(turn.after, own.after);
}

function fightOver(
  { path, pointer }: FieldChange,
  all: Turn[],
  isBeforeSwitch: (turn: Turn) => boolean,
  now: number,
): Fight | undefined {
  const turns = all.slice(
    Math.max(
      0,
      lullsOf(all).findLastIndex((lull) => lull > LONGEST_PEACE_MS),
    ),
  );
  const [first, last] = [turns[0], turns.at(-1)];
  if (!first || !last || turns.length < FEWEST_FLIPS) return undefined;
  // The one write that follows a pause or a resume is what it was for.
  if (turns.slice(-2).some(isBeforeSwitch)) return undefined;

  const longestLull = Math.max(...lullsOf(turns.slice(-FEWEST_FLIPS)));
  const peace = Math.min(LONGEST_PEACE_MS, Math.max(SHORTEST_PEACE_MS, LULLS_TO_END * longestLull));
  if (now - timeOf(last) > peace || turns.filter(isReturn).length < FEWEST_RETURNS) return undefined;

  // Whoever wrote once, such as the one who set the field up, is a bystander.
  const sides = [...groupBy(turns, ({ manager }) => manager)]
    .filter(([, own]) => own.length > 1)
    .map(([manager, own]) => {
      const latest = own.at(-1);
      return { manager, writer: latest?.entry.writer, value: latest?.after };
    })
    .toSorted((a, b) => a.manager.localeCompare(b.manager));
  if (sides.length < 2) return undefined;
  return {
    object: last.entry.object,
    uid: last.entry.uid,
    pointer,
    path,
    managers: sides.map(({ manager }) => manager),
    flips: turns.length,
    sides,
    withheld: last.withheld,
    since: first.entry.time,
    latest: last.entry.time,
  };
}

function fightsOverObject(newestFirst: TimelineEntry[], now: number, pausedAt = -Infinity): Fight[] {
  if (newestFirst.some(({ event }) => event === 'deleted')) return [];
  const entries = newestFirst.toReversed();
  const switchedAt = entries.findLastIndex(({ event }) => event === 'paused' || event === 'resumed');
  const isBeforeSwitch = (turn: Turn): boolean => turn.order < switchedAt || timeOf(turn) <= pausedAt;
  return fieldHistories(entries).flatMap(
    ({ latest, steps }) => fightOver(latest, turnsOf(steps), isBeforeSwitch, now) ?? [],
  );
}

/**
 * The fields that managers are setting back and forth, the most flipped first. `entries` are newest first, and
 * may be of several objects. A fight needs all of these:
 *
 * - the field changed hands in four turns or more, and two known managers each had two of them;
 * - two of the turns brought an earlier value back, so that taking turns to move forward is none;
 * - it has not gone quiet, the object exists, and two turns have been taken since it was last paused or resumed.
 *
 * A pause of an object's reconciler is not among its entries. `pausedAt` has the time of that, by the object's uid.
 */
export function fightsIn(entries: TimelineEntry[], now: number, pausedAt?: Map<string, number>): Fight[] {
  const recent = entries.filter(
    ({ origin, time }) => origin === 'recorded' && now - Date.parse(time) <= FIGHT_WINDOW_MS,
  );
  return [...groupBy(recent, ({ uid }) => uid)]
    .flatMap(([uid, own]) => fightsOverObject(own, now, pausedAt?.get(uid)))
    .toSorted((a, b) => b.flips - a.flips);
}
