import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import { groupBy } from '#core/group-by.ts';
import { writerName } from './words.ts';

/** The entries of one writer that are too close to draw apart, newest first. */
export interface Mark {
  /** From 0 at the left edge to 1 at now. */
  at: number;
  entries: TimelineEntry[];
}

export interface Lane {
  name: string;
  marks: Mark[];
}

/** A stretch in which neither the recording nor a pause starts or ends. Times are in milliseconds. */
export interface Stretch {
  from: number;
  to: number;
  recorded: boolean;
  paused: boolean;
  left: number;
  width: number;
}

type Span = [from: number, to: number];

const MOST_LANES = 8;
const MARKS_IN_A_LANE = 60;
/** The stretch before the first thing that is known, so that it too can be drawn. */
const LEAD_MS = 60_000;

/** From each pause to its resume, and from the start of each that is in force onwards. */
function pausedSpans(entries: TimelineEntry[], inForceSince: string[]): Span[] {
  const spans = inForceSince.map((since): Span => [Date.parse(since), Infinity]);
  let since: number | undefined;
  for (const { event, time } of entries.toReversed()) {
    if (event === 'paused') since ??= Date.parse(time);
    if (event !== 'resumed' || since === undefined) continue;
    spans.push([since, Date.parse(time)]);
    since = undefined;
  }
  return spans;
}

const ascending = (times: number[]): number[] => [...new Set(times)].toSorted((a, b) => a - b);

/**
 * Places the times, which are sorted, between 0 and 1. Last week's rollout and this minute's fight must both show,
 * so a wait counts by its logarithm, and half the width is shared evenly among the stretches between `edges`.
 */
function scaleOf(times: number[], edges: number[]): Map<number, number> {
  let total = 0;
  const weights = new Map(
    times.map((time, index) => [time, (total += Math.log1p((time - (times[index - 1] ?? time)) / 1000))]),
  );
  const weightAt = (time: number | undefined): number => weights.get(time ?? NaN) ?? total;
  let stretch = 0;
  return new Map(
    times.map((time) => {
      if (time > (edges[stretch + 1] ?? Infinity)) stretch++;
      const [start, end] = [weightAt(edges[stretch]), weightAt(edges[stretch + 1])];
      const evenly = (stretch + (weightAt(time) - start) / (end - start)) / (edges.length - 1);
      return [time, (evenly + weightAt(time) / total) / 2];
    }),
  );
}

/** The writers who wrote last each get a lane, in the order of their names. Any others share one. */
function lanesOf(entries: TimelineEntry[], placeOf: (time: number) => number): Lane[] {
  const writers = [...groupBy(entries, writerName)];
  const others = writers.length > MOST_LANES ? writers.splice(MOST_LANES - 1) : [];
  writers.sort(([a], [b]) => a.localeCompare(b));
  if (others.length > 0) {
    const shared = new Set(others.flatMap(([, own]) => own));
    writers.push([`${others.length} others`, entries.filter((entry) => shared.has(entry))]);
  }
  return writers.map(([name, own]) => {
    const marks: Mark[] = [];
    for (const entry of own) {
      const at = placeOf(Date.parse(entry.time));
      const last = marks.at(-1);
      if (last && last.at - at < 1 / MARKS_IN_A_LANE) last.entries.push(entry);
      else marks.push({ at, entries: [entry] });
    }
    return { name, marks: marks.toReversed() };
  });
}

interface Drawn {
  /** Newest first. */
  entries: TimelineEntry[];
  gaps: Gap[];
  recording: boolean;
  /** When each pause that is in force began. Absent for several objects, as a pause of one is no pause of all. */
  pausedSince?: string[];
  now: number;
}

export function layOut(drawn: Drawn): { lanes: Lane[]; stretches: Stretch[] } {
  const { entries, gaps, recording, pausedSince, now } = drawn;
  const dated = entries.filter(({ time }) => !Number.isNaN(Date.parse(time)));
  const written = dated.map(({ time }) => Date.parse(time));
  // With no recording, the last gap has gone on since the timeline was read.
  const open = recording ? undefined : Math.max(...gaps.map(({ to }) => Date.parse(to)));
  const unrecorded = gaps.map(({ from, to }): Span => [
    from ? Date.parse(from) : -Infinity,
    Date.parse(to) === open ? Infinity : Date.parse(to),
  ]);
  const paused = pausedSince ? pausedSpans(dated, pausedSince) : [];
  const turns = [...unrecorded, ...paused].flat().filter(Number.isFinite);

  // The cluster's clock may be ahead of the reader's.
  const known = ascending([...written, ...turns]);
  const [start, end] = [(known[0] ?? now) - LEAD_MS, Math.max(now, known.at(-1) ?? now)];
  const edges = ascending([start, ...turns, end]);
  const scale = scaleOf(ascending([start, ...known, end]), edges);
  const placeOf = (time: number): number => scale.get(time) ?? 1;

  const stretches = edges.slice(1).map((to, index): Stretch => {
    const from = edges[index] ?? start;
    const covers = ([since, until]: Span): boolean => since <= from && to <= until;
    const left = placeOf(from);
    return {
      from,
      to,
      recorded: !unrecorded.some(covers),
      paused: paused.some(covers),
      left,
      width: placeOf(to) - left,
    };
  });
  return { lanes: lanesOf(dated, placeOf), stretches };
}
