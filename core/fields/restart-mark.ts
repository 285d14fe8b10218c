import type { Change } from '#core/api/edit.ts';
import { isObject } from '#core/json/value.ts';
import { RESTARTED_AT } from '#core/object/well-known.ts';
import { type FieldPath, fieldsPath, isWithin } from './path.ts';

export const RESTART_MARK: FieldPath = fieldsPath(
  'spec',
  'template',
  'metadata',
  'annotations',
  RESTARTED_AT,
);

/** Whether a change is to the mark of a restart alone. If it was the only annotation, the map goes with it. */
export function isRestartMark({ path, before }: Pick<Change, 'path' | 'before'>): boolean {
  if (isWithin(path, RESTART_MARK)) return true;
  return isWithin(RESTART_MARK, path) && isObject(before) && Object.keys(before).join() === RESTARTED_AT;
}
