import type { ObjectRef } from '#core/api/common.ts';
import type { FieldChange } from '#core/api/timeline.ts';
import { diffLines } from '#core/draft/change-text.ts';
import { shortPath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { isMultiline } from '#core/text/merge-lines.ts';
import { countOf } from '#core/words.ts';
import { inlineString } from '#core/yaml/write-scalar.ts';
import { joined, type Line, type Span } from './document.ts';

const WIDEST_VALUE = 120;
const LONGEST_SENTENCE = 300;
const MOST_STEPS = 2;
const MOST_LINES = 4;

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** "03:12" on the day of `now`, "30 Dec 03:12" on another, and with the year if that is far off. In UTC. */
export function clock(time: string, now: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return 'an unknown time';
  const [day, hour = ''] = date.toISOString().split('T');
  const isFar = Math.abs(date.getTime() - Date.parse(now)) > 180 * 86_400_000;
  const shownDay = now.startsWith(`${day}T`)
    ? ''
    : `${DAY.format(date)} ${isFar ? `${date.getUTCFullYear()} ` : ''}`;
  return shownDay + hour.slice(0, 5);
}

export const fullTime = (time: string): string => new Date(time).toISOString().slice(0, 16).replace('T', ' ');

export const cut = (text: string, most = LONGEST_SENTENCE): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

export const quoted = (reason: string): string => `“${cut(reason)}”`;

/** The namespace goes without saying in a report about it. */
export function named(object: ObjectRef, namespace: string | undefined, context?: string): Line {
  const prefix =
    object.namespace && (context || object.namespace !== namespace) ? `${object.namespace}/` : '';
  const name = { code: prefix + object.name, object, context };
  return joined(' ', object.kind, name, context && ['of ', { code: context }]);
}

export function valueSpan(value: Json): Span {
  if (isMultiline(value)) return `(${countOf(value.trimEnd().split('\n').length, 'line')})`;
  return { code: cut(typeof value === 'string' ? asTyped(value) : stringifyJson(value), WIDEST_VALUE) };
}

/** Quotes show where a string would be misread, as an empty one would, but not around every "2". */
const asTyped = (text: string): string => (/^\S(.*\S)?$/.test(text) ? text : inlineString(text));

/** Of a file, the lines that went and came. */
function changedLines(before: string, after: string): Line {
  const lines = diffLines({ before, after }).filter(({ sign }) => sign === '-' || sign === '+');
  if (lines.length > MOST_LINES) return [`${countOf(lines.length, 'line')} removed or added`];
  return joined(
    ', ',
    ...lines.map(({ sign, text }) => ({ code: cut(`${sign} ${text.trim()}`, WIDEST_VALUE) })),
  );
}

/** Two long values that differ only past the cut would look the same. */
function fromDifference(values: Json[]): Json[] {
  const texts = values.map((value) => (typeof value === 'string' ? value : stringifyJson(value)));
  const [first = ''] = texts;
  if (texts.length < 2 || texts.some(isMultiline) || texts.every(({ length }) => length <= WIDEST_VALUE))
    return values;
  const at = first.split('').findIndex((unit, index) => texts.some((text) => text[index] !== unit));
  const start = (at < 0 ? first.length : at) - WIDEST_VALUE / 2;
  return start > 0 ? texts.map((text) => `…${text.slice(start)}`) : values;
}

function valuesOf({ op, before, after, through = [], withheld }: Omit<FieldChange, 'pointer'>): Line {
  if (op === 'reorder') return ['reordered'];
  if (withheld || (before === undefined && after === undefined)) {
    const verb = { add: 'added', remove: 'removed', replace: 'set' }[op];
    return [
      verb + (withheld ? { secret: ' (a Secret’s value)', size: ' (too long to show)' }[withheld] : ''),
    ];
  }
  if (isMultiline(before) && isMultiline(after) && before !== after) return changedLines(before, after);
  const isLong = through.length > MOST_STEPS;
  const values = [before, ...(isLong ? [] : through), after].filter((value) => value !== undefined);
  const steps = fromDifference(values).map(valueSpan);
  if (isLong) steps.splice(before === undefined ? 0 : 1, 0, `(${through.length} others)`);
  return joined(' → ', op === 'add' && '(not set)', ...steps, op === 'remove' && '(removed)');
}

/** `replicas`: `2` → `4` */
export const fieldLine = (change: Omit<FieldChange, 'pointer'>): Line => [
  { code: cut(shortPath(change.path), WIDEST_VALUE) },
  ': ',
  ...valuesOf(change),
];

/** The first few, then a count of the rest. */
export function firstOf<Each>(all: Each[], most: number, rest: (count: number) => Each): Each[] {
  return all.length > most + 1 ? [...all.slice(0, most), rest(all.length - most)] : all;
}
