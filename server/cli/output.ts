import type { Unread } from '#core/api/survey.ts';
import { stringifyJson } from '#core/json/text.ts';
import { formatAge } from '#core/list/age.ts';

/** Control characters, and the marks that reorder text: in a terminal they could forge or hide output. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Shows what a terminal would obey as an escape, such as `\u001b`. Line breaks and tabs stay. */
export function harmless(text: string): string {
  return text.replaceAll(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Text from the cluster keeps to its line, so that it cannot pass for a line of ours. */
export const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** The escapes are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print(stringifyJson(value, 2));
}

/** Progress or an error, on stderr. */
export function report(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** A cell keeps to its line, so that no text from the cluster can pass for a row. */
export function table(rows: (string | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => harmless((cell || '-').replaceAll(/\s+/g, ' '))));
  const widths = cells.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [],
  );
  const line = (row: string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('   ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}

export const ageOf = (time: string | undefined, now: number): string | undefined =>
  time && formatAge(now - Date.parse(time));

export function reportUnread(unread: Unread[]): void {
  const forbidden = unread.filter((each) => each.forbidden).map(({ what }) => what);
  if (forbidden.length > 0) report(`warning: you may not read ${forbidden.join(', ')}`);
  for (const { what, message } of unread.filter((each) => !each.forbidden)) {
    report(`warning: could not read ${what}: ${message}`);
  }
}
