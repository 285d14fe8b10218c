import type { Owner } from '#core/api/common.ts';
import type { OwnedField } from '#core/api/object.ts';
import { ownerId } from '#core/fields/entries.ts';
import { commonLength, describePath, fieldNameOf, type FieldPath } from '#core/fields/path.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { ancestorPointer } from './fields.ts';

export interface TreeRow {
  pointer: string;
  path: FieldPath;
  label: string;
  owners: Owner[];
  whole?: OwnedField['whole'];
  branch: boolean;
}

export interface TreeFilter {
  /** Each word must be in the field's path or in a name of one of its owners. */
  search: string;
  /** An owner's id. */
  owner?: string;
}

export function filterFields(fields: OwnedField[], { search, owner }: TreeFilter): OwnedField[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return fields.filter(({ path, owners }) => {
    if (owner && !owners.some((each) => ownerId(each) === owner)) return false;
    if (words.length === 0) return true;
    const names = owners.flatMap((each) => [each.manager, describeOwner(each).name]);
    const text = [describePath(path), ...names].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The fields in order, each after the branches that lead to it. */
export function treeOf(fields: OwnedField[]): TreeRow[] {
  const rows: TreeRow[] = [];
  for (const field of fields) {
    const previous = rows.at(-1);
    // Items that repeat a key have one path, and a row each.
    const shared = Math.min(commonLength(field.path, previous?.path ?? []), field.path.length - 1);
    if (previous?.path.length === shared) previous.branch = true;
    for (let depth = shared + 1; depth <= field.path.length; depth++) {
      const path = field.path.slice(0, depth);
      const label = fieldNameOf(path.at(-1)) ?? describePath(path.slice(-1));
      rows.push(
        depth === field.path.length
          ? { ...field, label, branch: false }
          : { pointer: ancestorPointer(field, depth), path, label, owners: [], branch: true },
      );
    }
  }
  return rows;
}

export function unfolded(rows: TreeRow[], folded: ReadonlySet<string>): TreeRow[] {
  let hiddenBelow = Infinity;
  return rows.filter(({ path, pointer }) => {
    if (path.length > hiddenBelow) return false;
    hiddenBelow = folded.has(pointer) ? path.length : Infinity;
    return true;
  });
}
