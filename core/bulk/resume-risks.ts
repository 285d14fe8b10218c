import type { ObjectRef } from '#core/api/common.ts';
import type { ManualChange, ResumePreview } from '#core/api/pause.ts';
import { stringifyJson } from '#core/json/text.ts';
import { describeRef } from '#core/object/identity.ts';

/**
 * Whether a later review of a resume has only what the first one had. An object that leaves a shared pause takes
 * its part of the record along, so the forecast of one that has `left` may blur, though nothing has changed.
 */
export function hasNothingNew(later: ResumePreview, first: ResumePreview, left: ObjectRef[]): boolean {
  const blurred = new Set(left.map(describeRef));
  const idOf = ({ ref, path, live, source, forecast }: ManualChange): string =>
    stringifyJson([describeRef(ref), path, live, source, blurred.has(describeRef(ref)) || forecast.verdict]);
  const idsIn = ({ changes, recreates, unread }: ResumePreview): string[] => [
    ...changes.map(idOf),
    ...recreates.map(describeRef),
    ...unread,
  ];
  const known = new Set(idsIn(first));
  return idsIn(later).every((id) => known.has(id));
}
