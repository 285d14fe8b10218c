import type { OwnedField } from '#core/api/object.ts';
import { ownerId } from '#core/fields/entries.ts';
import { describePath, type FieldPath, pathId } from '#core/fields/path.ts';
import { leafFields } from './fields.ts';

export interface Section {
  path: FieldPath;
  /** What is left of a part whose largest children have sections of their own. */
  rest: boolean;
  total: number;
  /** How many of its fields each owner holds, by the owner's id. */
  held: Map<string, number>;
}

/** These are too broad to say much, so their largest children are sections. */
const DIVIDED = new Set(['metadata', 'spec']);
const MAX_CHILDREN = 5;

function group(fields: OwnedField[], sectionOf: (path: FieldPath) => FieldPath): Section[] {
  const sections = new Map<string, Section>();
  for (const field of fields) {
    const path = sectionOf(field.path);
    const section: Section = sections.get(pathId(path)) ?? { path, rest: false, total: 0, held: new Map() };
    sections.set(pathId(path), section);
    section.total++;
    for (const id of field.owners.map(ownerId)) section.held.set(id, (section.held.get(id) ?? 0) + 1);
  }
  return [...sections.values()];
}

export function sectionsOf(fields: OwnedField[]): Section[] {
  const leaves = leafFields(fields);
  const divided = leaves.filter(({ path }) => path.length > 1 && DIVIDED.has(describePath(path.slice(0, 1))));
  const largest = group(divided, (path) => path.slice(0, 2))
    .toSorted((a, b) => b.held.size - a.held.size || b.total - a.total)
    .slice(0, MAX_CHILDREN);
  const kept = new Set(largest.map(({ path }) => pathId(path)));
  const sections = group(leaves, (path) => path.slice(0, kept.has(pathId(path.slice(0, 2))) ? 2 : 1));
  for (const section of sections) {
    section.rest = section.path.length === 1 && largest.some(({ path }) => path[0] === section.path[0]);
  }
  return sections;
}
