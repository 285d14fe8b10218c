import type { FieldChange } from '#core/api/timeline.ts';
import { shortPath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { showUnprintable } from '#core/yaml/write-scalar.ts';
import { type DiffLine, diffLines, valueLines } from './change-text.ts';

const LONGEST_VALUE = 80;
const MOST_STEPS = 12;

const DONE = { add: 'added', replace: 'changed', remove: 'removed', reorder: 'reordered' };
const WITHHELD = { secret: 'A Secret’s values are not kept.', size: 'The value is too large to keep.' };

/** A value within one line. */
export function briefValue(value: Json | undefined): string {
  if (value === undefined) return 'not set';
  const [first = '', ...rest] = valueLines(value);
  const text = rest.length > 0 ? showUnprintable(stringifyJson(value)) : first;
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** A past change as lines of a diff that name the field, such as `- spec.replicas: 2`. */
export function changeLines({ path, op, before, after, through, withheld }: FieldChange): DiffLine[] {
  const name = showUnprintable(shortPath(path));
  if (withheld) return [{ sign: ' ', text: `${name}: ${DONE[op]}. ${WITHHELD[withheld]}` }];
  if (through?.length) {
    const steps = [before, ...through, after].map(briefValue);
    if (steps.length > MOST_STEPS) steps.splice(1, steps.length - MOST_STEPS, '…');
    return [{ sign: ' ', text: `${name}: ${steps.join(' → ')}` }];
  }
  const lines = diffLines({ before, after });
  const fitsBesideName = (value: Json | undefined): boolean =>
    valueLines(value).length <= 1 && (typeof value !== 'object' || value === null);
  if (fitsBesideName(before) && fitsBesideName(after))
    return lines.map(({ sign, text }) => ({ sign, text: `${name}: ${text}` }));
  return [
    { sign: ' ', text: op === 'reorder' ? `${name}: reordered` : `${name}:` },
    ...lines.map(({ sign, text }) => ({ sign, text: `  ${text}` })),
  ];
}
