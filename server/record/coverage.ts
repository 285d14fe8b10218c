import { randomUUID } from 'node:crypto';
import type { Gap } from '#core/api/timeline.ts';
import type { Files } from './files.ts';
import { isWhole } from './folder.ts';
import { toBlock } from './lines.ts';
import { contains, type ScopeKey } from './scope.ts';

// When the record is complete. Each process has a file of its own, which it replaces as its spans grow.

export const SPANS = 'spans';
/** Of one process. A span that is forgotten becomes a gap. */
const MOST_SPANS = 2000;

/** With a `key`, that scope was recorded. With none, entries of any scope were lost. */
interface Span {
  key?: ScopeKey;
  from: number;
  to: number;
}

/** The parts of all time up to `now` that are in no recorded span, or in a lost one. Newest first. */
function gapsBetween(recorded: Span[], lost: Span[], now: number): Span[] {
  const gaps = [...lost];
  let reached = -Infinity;
  for (const { from, to } of [...recorded.toSorted((a, b) => a.from - b.from), { from: now, to: now }]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const joined: Span[] = [];
  for (const { from, to } of gaps.toSorted((a, b) => b.to - a.to)) {
    const later = joined.at(-1);
    if (later && to >= later.from) later.from = Math.min(later.from, from);
    else joined.push({ from, to });
  }
  return joined;
}

export class Coverage {
  readonly #path = `${SPANS}/${randomUUID()}`;
  readonly #recorded = new Map<string, Span>();
  readonly #lost = new Map<'unwritten' | 'removed', Span>();
  #changes = 0;
  #written = 0;

  cover(key: ScopeKey, from: number, to: number): void {
    const id = JSON.stringify([key, from]);
    const reached = Math.max(to, this.#recorded.get(id)?.to ?? to);
    this.#recorded.delete(id);
    this.#recorded.set(id, { key, from, to: reached });
    const [stalest = id] = this.#recorded.keys();
    if (this.#recorded.size > MOST_SPANS) this.#recorded.delete(stalest);
    this.#changes++;
  }

  /** Losses of one cause are one span, from the first to the last. */
  lose(cause: 'unwritten' | 'removed', from: number, to: number): void {
    const known = this.#lost.get(cause) ?? { from, to };
    this.#lost.set(cause, { from: Math.min(from, known.from), to: Math.max(to, known.to) });
    this.#changes++;
  }

  #own(): Span[] {
    return [...this.#recorded.values(), ...this.#lost.values()];
  }

  /** Takes the recorded spans as they are now, to be written once the entries that they vouch for are. */
  snapshot(): (files: Files) => Promise<void> {
    const [recorded, changes] = [[...this.#recorded.values()], this.#changes];
    return async (files) => {
      const lostSince = this.#changes !== changes && this.#lost.size > 0;
      if (changes === this.#written && !lostSince) return;
      // One line, so that damage cannot take a loss and leave the span in which it lies.
      await files.replace(this.#path, toBlock([JSON.stringify([...recorded, ...this.#lost.values()])]));
      this.#written = changes;
    };
  }

  async gaps(
    files: Files | undefined,
    scope: ScopeKey,
    now: number,
    ageMs: number,
    liveSince?: number,
  ): Promise<Gap[]> {
    // The file that told of a removal is itself removed at this age.
    const spans = [...this.#own(), { from: 0, to: now - ageMs }];
    if (liveSince !== undefined) spans.push({ key: scope, from: liveSince, to: now });
    for (const { path } of (await files?.list(SPANS))?.filter(isWhole) ?? []) {
      if (path === this.#path) continue;
      for (const line of (await files?.lines(path)) ?? []) spans.push(...(JSON.parse(line) as Span[]));
    }
    const begun = spans.filter(({ from }) => from <= now);
    const recorded = begun.filter(({ key }) => key && contains(key, scope));
    const lost = begun.filter(({ key }) => !key);
    return gapsBetween(recorded, lost, now).map(({ from, to }) => ({
      ...(from > 0 && { from: new Date(from).toISOString() }),
      to: new Date(Math.min(to, now)).toISOString(),
    }));
  }
}
