import { parseJsonOrNothing } from '#core/json/text.ts';
import { type Json, objectAt, stringAt } from '#core/json/value.ts';
import { LAST_APPLIED, PAUSE_RECORD } from '#core/object/well-known.ts';
import type { LineMark } from './line-mark.ts';

/** JSON that a program keeps in an annotation, with a few words that can be shown in its place. */
export interface Abridged {
  /** The JSON goes from this offset to the end of its line. */
  start: number;
  summary: string;
}

const LONGEST_SUMMARY = 80;

function describePause(record: Json): string {
  const [first] = Object.values(objectAt(record, 'switches'));
  const [by, reason] = [stringAt(first, 'by'), stringAt(first, 'reason')];
  return `record of a pause${by ? ` by ${by}` : ''}${reason ? `: ${reason}` : ''}`;
}

const DESCRIBERS = new Map<string | undefined, (record: Json) => string>([
  [`f:${PAUSE_RECORD}`, describePause],
  [`f:${LAST_APPLIED}`, () => 'the manifest that kubectl apply last sent'],
]);

/** Never a line that the draft changes: what was typed stays in sight. */
export const holdsRecord = ({ path, changed }: LineMark): boolean =>
  !changed && path.length === 3 && path[1] === 'f:annotations' && DESCRIBERS.has(path[2]);

/** Nothing unless the line holds the whole of a JSON object, as a block's one line or in quotes. */
export function abridge({ path }: LineMark, line: string): Abridged | undefined {
  const start = line.search(/["']?\{/);
  const scalar = start < 0 ? undefined : parseJsonOrNothing(line.slice(start).replace(/^'(.*)'$/, '$1'));
  const record = typeof scalar === 'string' ? parseJsonOrNothing(scalar) : scalar;
  const words = record && DESCRIBERS.get(path[2])?.(record).replaceAll(/\s+/g, ' ');
  if (!words) return undefined;
  const summary = words.length > LONGEST_SUMMARY ? `${words.slice(0, LONGEST_SUMMARY)}…` : words;
  return { start, summary };
}
