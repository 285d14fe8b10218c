import { structuredPatch } from 'diff';
import type { Change } from '#core/api/edit.ts';
import type { Json } from '#core/json/value.ts';
import { writeYaml } from '#core/yaml/write.ts';

export interface DiffLine {
  sign: '-' | '+' | ' ' | '…';
  text: string;
}

const CONTEXT_LINES = 2;
const MAX_CHANGED_LINES = 500;

const isMultiline = (value: Json | undefined): value is string =>
  typeof value === 'string' && value.includes('\n');

export function valueLines(value: Json | undefined): string[] {
  return value === undefined ? [] : writeYaml(value).replace(/\n$/, '').split('\n');
}

/** Before and after as YAML. Of a long value, only the lines around what changed. */
export function diffLines({ before, after }: Pick<Change, 'before' | 'after'>): DiffLine[] {
  const bothText = isMultiline(before) && isMultiline(after);
  const [old, next] = bothText
    ? [before.split('\n'), after.split('\n')]
    : [valueLines(before), valueLines(after)];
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
  return patch.hunks.flatMap(({ oldStart, lines }): DiffLine[] => [
    ...(oldStart > 1 ? [{ sign: '…', text: `line ${oldStart}` } as const] : []),
    ...lines.map((line) => ({ sign: line[0] as DiffLine['sign'], text: line.slice(1) })),
  ]);
}
