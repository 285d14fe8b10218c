import type { Change, Forecast } from '#core/api/edit.ts';
import { type FieldPath, fieldsPath, isWithin } from '#core/fields/path.ts';
import { isObject } from '#core/json/value.ts';
import { RESTARTED_AT } from '#core/object/well-known.ts';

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

/** A verdict is about the mark, and nobody can take back the restart. This says what it means for the Pods. */
export function asRestart(forecast: Forecast): Forecast {
  if (forecast.verdict === 'stays' || forecast.verdict === 'blocks') return forecast;
  const again =
    forecast.verdict === 'reverted' ? 'They restart again then.' : 'If so, they restart again then.';
  return { ...forecast, reason: `${forecast.reason} The Pods restart now all the same. ${again}` };
}
