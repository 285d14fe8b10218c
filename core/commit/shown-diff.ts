import { formatPatch, structuredPatch } from 'diff';
import type { FileEdit } from './source-edit.ts';

const CONTEXT_LINES = [3, 2, 1];

type Texts = Pick<FileEdit, 'path' | 'before' | 'after'>;

function unified({ path, before, after }: Texts, context: number): string {
  const isCreate = before === undefined;
  const names = [isCreate ? '/dev/null' : `a/${path}`, `b/${path}`] as const;
  const patch = structuredPatch(...names, before ?? '', after, undefined, undefined, { context });
  return formatPatch({ ...patch, isGit: true, isCreate });
}

/**
 * A file's edit as `git apply` takes it, with fewer lines of context where those hold what `hide` hides.
 * If even the nearest lines do, they are hidden, and the diff is not `applicable`.
 */
export function shownDiff(
  edit: Texts,
  hide: (text: string) => string,
): { diff: string; applicable: boolean } {
  const hidden = { path: edit.path, before: edit.before && hide(edit.before), after: hide(edit.after) };
  for (const context of CONTEXT_LINES) {
    const diff = unified(edit, context);
    if (diff === unified(hidden, context)) return { diff, applicable: true };
  }
  return { diff: unified(hidden, 1), applicable: false };
}

/** Equal for the same edit in a file whose other parts have grown or shrunk. */
export const withoutPositions = (diff: string): string => diff.replaceAll(/^@@ .*$/gm, '');
