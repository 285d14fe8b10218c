import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import { secretHider } from '#core/drift/shown.ts';
import { diff, type Difference } from '#core/edit/diff.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { isSecret, SHORTEST_COPY, spellings } from '#core/secrets/mask.ts';

export const changesFrom = (differences: Difference[]): FieldChange[] =>
  differences.map(({ steps, ...difference }) => ({ pointer: toPointer(steps), ...difference }));

/** Two versions of all that a source renders. */
export interface Renders {
  before: JsonObject[];
  after: JsonObject[];
  /** Values that the source took from a Secret. */
  secretValues?: string[];
}

/**
 * What became of one object between two renders, if anything. As for any source, a value from a Secret is withheld
 * unless the live object shows it. A Secret's own annotations are too, as charts like to keep its checksum there.
 */
export function renderedChange(
  live: JsonObject,
  { before, after, secretValues = [] }: Renders,
  shape: Shape,
): Pick<TimelineEntry, 'event' | 'changes'> | undefined {
  const [was, is] = [renderedAs(before, live), renderedAs(after, live)];
  if (!is) return undefined;
  if (!was) return { event: 'created', changes: [] };
  const changes = changesFrom(diff(asStored(was, live), asStored(is, live), shape));
  if (changes.length === 0) return undefined;

  const hide = secretHider(live, [...secretValues, ...spellings([...before, ...after].filter(isSecret))]);
  // A removed field's own name may be such a value.
  const hideName = (name: string): string => (name.length < SHORTEST_COPY ? name : (hide(name) as string));
  function shown(change: FieldChange): FieldChange {
    const path = change.path.map(hideName);
    const values = [change.before ?? null, change.after ?? null];
    if (!isSecret(live) && equal(hide(values), values) && equal(path, [...change.path])) return change;
    const pointer = toPointer(fromPointer(change.pointer).map(hideName));
    return { pointer, path, op: change.op, withheld: 'secret' };
  }
  return { event: 'changed', changes: changes.map(shown) };
}
