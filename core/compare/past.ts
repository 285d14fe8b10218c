import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { withSide } from '#core/timeline/shown/sides.ts';

const withPlaceholder = ({ withheld, ...change }: FieldChange): FieldChange =>
  withheld && change.op !== 'add' ? { ...change, op: 'replace', before: HIDDEN } : change;

/** The manifest before these entries, which are newest first. A value that was not kept reads `<hidden>`. */
export function manifestBefore(live: JsonObject, entries: TimelineEntry[], shape: Shape): JsonObject {
  if (entries.some(({ event }) => event === 'created' || event === 'deleted'))
    throw new Failure('not-found', 'This object was created after that, so it has no such version.');
  return entries.reduce(
    (object, { changes }) => objectAt(withSide(object, shape, changes.map(withPlaceholder), 'before')),
    manifestOf(live),
  );
}
