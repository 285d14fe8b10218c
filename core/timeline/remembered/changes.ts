import type { FieldChange } from '#core/api/timeline.ts';
import type { Difference } from '#core/edit/diff.ts';
import { toPointer } from '#core/json/pointer.ts';

export const changesFrom = (differences: Difference[]): FieldChange[] =>
  differences.map(({ steps, ...difference }) => ({ pointer: toPointer(steps), ...difference }));
