import { diffWordsWithSpace, parsePatch, structuredPatch, type StructuredPatch } from 'diff';
import type { Change } from '#core/api/edit.ts';
import type { Json } from '#core/json/value.ts';
import { isMultiline } from '#core/text/merge-lines.ts';
import { showUnprintable } from '#core/yaml/write-scalar.ts';
import { writeYaml } from '#core/yaml/write.ts';

export interface DiffLine {
  sign: '-' | '+' | ' ' | '…';
  text: string;
}

/** A stretch of a line. */
export interface Piece {
  text: string;
  changed: boolean;
}

const CONTEXT_LINES = 2;
const MAX_CHANGED_LINES = 500;
const CONTEXT_CHARACTERS = 60;
const MAX_CHANGED_WORDS = 100;

/** CRLF goes without saying where every line has it. Elsewhere it may be the change, so it shows as `\r`. */
const lineEndOf = (...files: string[]): string =>
  files.some((file) => /(?<!\r)\n/.test(file)) ? '\n' : '\r\n';

/** The lines of a file or of a part of one, for reading. */
export function fileLines(file: string): string[] {
  const lines = file.split(lineEndOf(file)).map(showUnprintable);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** A file as its lines, and anything else as YAML. */
export function valueLines(value: Json | undefined): string[] {
  if (typeof value === 'string' && isMultiline(value.trim())) return fileLines(value);
  return value === undefined ? [] : writeYaml(value).replace(/\n$/, '').split('\n');
}

function linesToCompare(before: Json | undefined, after: Json | undefined): string[][] {
  if (!isMultiline(before) || !isMultiline(after)) return [valueLines(before), valueLines(after)];
  return [before, after].map((file) => file.split(lineEndOf(before, after)).map(showUnprintable));
}

/** Before and after as YAML. Of a long value, only the lines around what changed. */
export function diffLines({ before, after }: Pick<Change, 'before' | 'after'>): DiffLine[] {
  const [old = [], next = []] = linesToCompare(before, after);
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES };
  const patch =
    old.length > 1 && next.length > 1
      ? structuredPatch('', '', `${old.join('\n')}\n`, `${next.join('\n')}\n`, '', '', options)
      : undefined;
  if (!patch) {
    return [
      ...old.map((text): DiffLine => ({ sign: '-', text })),
      ...next.map((text): DiffLine => ({ sign: '+', text })),
    ];
  }
  return hunkLines(patch);
}

/** A unified diff of a file, for reading. */
export function patchLines(diff: string): DiffLine[] {
  const shown = parsePatch(diff).flatMap(hunkLines);
  return shown.map(({ sign, text }) => ({ sign, text: showUnprintable(text.replace(/\r$/, '')) }));
}

function hunkLines({ hunks }: StructuredPatch): DiffLine[] {
  return hunks.flatMap(({ oldStart, lines }): DiffLine[] => [
    ...(oldStart > 1 ? [{ sign: '…', text: `line ${oldStart}` } as const] : []),
    // A backslash starts the remark that a file has no last line end.
    ...lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => ({ sign: line[0] as DiffLine['sign'], text: line.slice(1) })),
  ]);
}

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length <= 3 * CONTEXT_CHARACTERS) return text;
  return `${isFirst ? '' : text.slice(0, CONTEXT_CHARACTERS)}…${isLast ? '' : text.slice(-CONTEXT_CHARACTERS)}`;
}

/** Two versions of a line in pieces, with long equal stretches cut short. Undefined if they are too unlike. */
export function diffWords(before: string, after: string): [Piece[], Piece[]] | undefined {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS });
  if (!parts?.some(({ added, removed, value }) => !added && !removed && /\w/.test(value))) return undefined;
  const without = (other: 'added' | 'removed'): Piece[] =>
    parts.flatMap((part, index) => {
      if (part[other]) return [];
      const changed = part.added || part.removed;
      const text = changed ? part.value : shortened(part.value, index === 0, index === parts.length - 1);
      return { text, changed };
    });
  return [without('added'), without('removed')];
}

/** Each line in pieces. Where lines are replaced by as many others, each is compared with its successor. */
export function piecesOf(lines: DiffLine[]): Piece[][] {
  const pieces = lines.map(({ text }): Piece[] => [{ text, changed: false }]);
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    const count = removed.length;
    if (added.length !== count || count > MAX_CHANGED_LINES) continue;
    for (let at = index; at < index + count; at++) {
      const pair = diffWords(lines[at]?.text ?? '', lines[at + count]?.text ?? '');
      if (pair) [pieces[at], pieces[at + count]] = pair;
    }
  }
  return pieces;
}
