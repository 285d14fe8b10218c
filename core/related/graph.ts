import type { Related, Relation } from '#core/api/related.ts';
import { countOf } from '#core/words.ts';
import { RELATIONS } from './relations.ts';

export interface Branch extends Related {
  branches: Branch[];
  /** It, or something that hangs from it, needs attention. */
  troubled: boolean;
}

/** Siblings of one kind. A few are always drawn, and the others on request. */
export interface Bunch {
  id: string;
  shown: Branch[];
  folded: Branch[];
}

const ORDER = Object.keys(RELATIONS) as Relation[];
/** One more is shown if it is the last, since its fold would take as much room. */
const MOST_SHOWN = 3;

export const isTroubled = ({ state, warning, health }: Partial<Related>): boolean =>
  state === 'missing' || !!warning || health?.state === 'failing' || health?.state === 'warning';

/** The two trees that meet at the object. */
export function treesOf(related: Related[]): { upstream: Branch[]; downstream: Branch[] } {
  const branches = related.map((entry): Branch => ({ ...entry, branches: [], troubled: isTroubled(entry) }));
  // An entry comes after the one that it hangs from, so each is complete when it is reached.
  for (const branch of branches.toReversed()) {
    const parent = branches[branch.through ?? -1];
    parent?.branches.push(branch);
    if (parent && branch.troubled) parent.troubled = true;
  }
  const roots = branches.filter(({ through }) => through === undefined);
  return {
    upstream: roots.filter(({ relation }) => RELATIONS[relation].upstream),
    downstream: roots.filter(({ relation }) => !RELATIONS[relation].upstream),
  };
}

export const depthOf = (branches: Branch[]): number =>
  branches.reduce((deepest, branch) => Math.max(deepest, 1 + depthOf(branch.branches)), 0);

const isPast = ({ relation, idle, troubled }: Branch): boolean => relation === 'child' && !!idle && !troubled;
const urgency = (branch: Branch): number => (branch.troubled ? 0 : isPast(branch) ? 2 : 1);

/** What needs attention comes first, so a fold never hides it behind what is well. */
export function bunchesOf(branches: Branch[]): Bunch[] {
  const sorted = branches.toSorted(
    (a, b) =>
      ORDER.indexOf(a.relation) - ORDER.indexOf(b.relation) ||
      a.ref.kind.localeCompare(b.ref.kind) ||
      urgency(a) - urgency(b) ||
      a.ref.name.localeCompare(b.ref.name, 'en', { numeric: true }),
  );
  const idOf = ({ relation, ref }: Branch): string => `${relation} ${ref.kind}`;
  return [...new Set(sorted.map(idOf))].map((id) => {
    const all = sorted.filter((branch) => idOf(branch) === id);
    const current = all.filter((branch) => !isPast(branch)).length;
    const count = current > MOST_SHOWN + 1 ? MOST_SHOWN : Math.max(current, 1);
    return { id, shown: all.slice(0, count), folded: all.slice(count) };
  });
}

function stateWord({ state, health, idle, warning, troubled }: Branch): string | undefined {
  if (state !== 'found') return { missing: 'missing', absent: 'not there', unread: 'not read' }[state];
  if (warning || (troubled && !isTroubled({ health }))) return 'with a problem';
  return health?.label ?? (idle ? 'idle' : undefined);
}

/** "2 Crashing, 35 Running" */
export function tallyOf(branches: Branch[]): string {
  const words = branches.flatMap((branch) => stateWord(branch) ?? []);
  return [...new Set(words)]
    .map((word) => `${words.filter((each) => each === word).length} ${word}`)
    .join(', ');
}

export const describeFold = ({ folded }: Bunch): string =>
  countOf(folded.length, `more ${folded[0]?.ref.kind}`).replace(/(ss)s$/, '$1es');
