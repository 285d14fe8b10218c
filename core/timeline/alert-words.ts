import type { FieldChange, Fight, TimelineEntry } from '#core/api/timeline.ts';
import { briefValue } from '#core/draft/change-lines.ts';
import { type FieldPath, shortPath } from '#core/fields/path.ts';
import { countOf, lasting } from '#core/words.ts';
import { writerName } from './shown/words.ts';

/** `replicas`, `labels.tier` or `containers[api].image`. */
const fieldName = (path: FieldPath): string => shortPath(path).replace(/^spec\./, '');

/** "replicas flipped 8 times: ci-pipeline 2, night-scaler 4" */
export function describeFight({ path, flips, sides, withheld }: Fight): string {
  const stands = sides.map((side) => {
    if (withheld) return writerName(side);
    return `${writerName(side)} ${side.value === undefined ? 'removes it' : briefValue(side.value)}`;
  });
  return `${fieldName(path)} flipped ${countOf(flips, 'time')}: ${stands.join(', ')}`;
}

function describeSetBack({ path, op, before, after, withheld }: FieldChange): string {
  const field = fieldName(path);
  if (withheld) return `changed ${field} again`;
  if (op === 'reorder') return `put ${field} back in its old order`;
  if (after === undefined) return `removed ${field}`;
  return `set ${field} back ${before === undefined ? '' : `from ${briefValue(before)} `}to ${briefValue(after)}`;
}

/** "Flux set replicas back from 5 to 2." */
export function describeRevert(entry: TimelineEntry): string {
  const [first, ...others] = entry.changes.map(describeSetBack);
  const more = others.length > 0 ? `, and undid ${countOf(others.length, 'more change')}` : '';
  return `${entry.manager === undefined ? 'An unknown writer' : writerName(entry)} ${first}${more}.`;
}

/** "Flux changed", to go before the object's name. */
export function describeWrite(entry: TimelineEntry): string {
  const who = entry.user ?? (entry.manager === undefined ? 'an unknown writer' : writerName(entry));
  const verb = entry.event === 'created' || entry.event === 'deleted' ? entry.event : 'changed';
  return `${who} ${verb}`;
}

/** "5m before" */
export function describeLead({ time }: TimelineEntry, began: string): string {
  const lead = Date.parse(began) - Date.parse(time);
  return lead < 60_000 ? 'Just before' : `${lasting(time, Date.parse(began))} before`;
}
