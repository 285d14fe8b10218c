import type { Owner } from '#core/api/common.ts';
import type { HeldElsewhere } from '#core/api/object.ts';
import { versionOf } from '#core/fields/other-versions.ts';
import { describePath } from '#core/fields/path.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';
import { ago, listOf } from '#core/words.ts';
import type { LineMark } from './line-mark.ts';

/** Neighbouring lines that share one bar and one label in the gutter. */
export interface Run {
  /** Lines count from 1, and both ends are included. */
  start: number;
  end: number;
  kind: 'owned' | 'unowned' | 'elsewhere' | 'changed';
  /** "Flux", "Flux +1", "Flux · whole list", "Kadastre · 41d ago", "your change", "maybe held at v1" or "no owner". */
  label: string;
  /** The plain names of its owners, as in the legend. The first gives the run its colour. */
  names: string[];
}

export const NO_OWNER = 'no owner';

/** The owners that put a field back, which matter most to someone about to change it. */
const BEST_KNOWN = MANAGERS.filter(({ reconciles }) => reconciles).map(({ name }) => name);

function rank(name: string): number {
  return BEST_KNOWN.includes(name) ? BEST_KNOWN.indexOf(name) : BEST_KNOWN.length;
}

/** Cached, because it is needed for every line at every keystroke. */
const namesByOwners = new WeakMap<Owner[], string[]>();

/** Best known first, and each once, though a manager can own a field by Apply, Update and a subresource. */
export function ownerNames(owners: Owner[]): string[] {
  let names = namesByOwners.get(owners);
  if (!names) {
    names = [...new Set(owners.map((owner) => describeOwner(owner).name))].toSorted(
      (a, b) => rank(a) - rank(b),
    );
    namesByOwners.set(owners, names);
  }
  return names;
}

const MAX_NAMED = 3;

/** "Flux holds spec.size at v1." */
export function describeHeld({ apiVersion, paths, ...owner }: HeldElsewhere): string {
  const fields = listOf(paths.map(describePath), MAX_NAMED);
  return `${describeOwner(owner).name} holds ${fields} at ${versionOf(apiVersion)}.`;
}

function describeMark(mark: LineMark, now: number): Omit<Run, 'start' | 'end'> | undefined {
  if (mark.changed) return { kind: 'changed', label: 'your change', names: [] };
  if (mark.elsewhere) {
    const versions = new Set(mark.elsewhere.map(({ apiVersion }) => versionOf(apiVersion)));
    return { kind: 'elsewhere', label: `maybe held at ${[...versions].join(', ')}`, names: [] };
  }
  if (mark.kind === 'unowned') return { kind: 'unowned', label: NO_OWNER, names: [] };
  const [first] = mark.owners;
  if (mark.kind !== 'owned' || !first) return undefined;
  const names = ownerNames(mark.owners);
  const [name = ''] = names;
  const who = names.length > 1 ? `${name} +${names.length - 1}` : name;
  const since =
    describeOwner(first).person && names.length === 1 && first.time ? ago(first.time, now) : undefined;
  const detail = mark.whole ? `whole ${mark.whole}` : since;
  return { kind: 'owned', label: detail ? `${who} · ${detail}` : who, names };
}

function looksAlike(a: LineMark, b: LineMark | undefined): boolean {
  return (
    a.owners === b?.owners &&
    a.elsewhere === b.elsewhere &&
    a.kind === b.kind &&
    a.changed === b.changed &&
    a.whole === b.whole
  );
}

/** `now` is in milliseconds, as from Date.now(). */
export function runsOf(marks: LineMark[], now: number): Run[] {
  const runs: Run[] = [];
  for (const [index, mark] of marks.entries()) {
    const last = runs.at(-1);
    if (last?.end === index && looksAlike(mark, marks[index - 1])) {
      last.end++;
      continue;
    }
    const next = describeMark(mark, now);
    if (!next) continue;
    const continues =
      last?.end === index &&
      last.kind === next.kind &&
      last.label === next.label &&
      last.names.every((name, position) => name === next.names[position]);
    if (continues) last.end++;
    else runs.push({ ...next, start: index + 1, end: index + 1 });
  }
  return runs;
}
