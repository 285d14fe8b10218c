import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import { diff, type Difference } from '#core/edit/diff.ts';
import { toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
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
 * What became of one object between two renders, if anything. The values of a Secret are withheld, and so is any
 * other that quotes one. That includes its annotations, where charts like to keep a checksum of its data.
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

  const secrets = [...secretValues, ...spellings([...before, ...after].filter(isSecret))]
    .filter((value) => value.length >= SHORTEST_COPY)
    .map((value) => JSON.stringify(value).slice(1, -1));
  function shown(change: FieldChange): FieldChange {
    const { pointer, path, op } = change;
    const text = stringifyJson([change.before ?? null, change.after ?? null]);
    const isHidden = isSecret(live) || secrets.some((value) => text.includes(value));
    return isHidden ? { pointer, path, op, withheld: 'secret' } : change;
  }
  return { event: 'changed', changes: changes.map(shown) };
}
