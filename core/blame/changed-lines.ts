import { equal, type Json, member } from '#core/json/value.ts';
import { matchItems } from '#core/yaml/match-items.ts';
import type { Lines, SourceNode } from '#core/yaml/source-node.ts';

/** The lines that differ inside one field, so that one new argument does not light up its whole list. */
export function changedLines({ value, lines, children }: SourceNode, before: Json | undefined): Lines[] {
  if (equal(value, before)) return [];
  if (before === undefined || children.size === 0) return [lines];
  const matches = Array.isArray(value) && Array.isArray(before) ? matchItems(before, value) : [];
  const inside = [...children].flatMap(([step, child]) =>
    changedLines(child, Array.isArray(before) ? before[matches[Number(step)] ?? -1] : member(before, step)),
  );
  // What was removed or moved has no line of its own.
  return inside.length > 0 ? inside : [{ start: lines.start, end: lines.start }];
}
