import { useEffect } from 'react';
import { NO_OWNER, type Run } from '#core/blame/runs.ts';
import type { CodeEditor } from '#web/ui/monaco/editor-context.ts';
import styles from './gutter.module.css';

export function isHighlighted({ kind, names }: Run, highlighted: string | undefined): boolean {
  return kind === 'unowned' ? highlighted === NO_OWNER : names.some((name) => name === highlighted);
}

function classesOf(
  run: Run,
  highlighted: string | undefined,
): Record<string, string | undefined> | undefined {
  if (run.kind === 'changed') return { className: styles.changedLine, marginClassName: styles.changedLine };
  if (isHighlighted(run, highlighted)) {
    return { className: styles.highlightedLine, marginClassName: styles.highlightedLine };
  }
  return run.kind === 'unowned' ? { inlineClassName: styles.unownedText } : undefined;
}

/** Tints the changed lines and those of the highlighted owner, and dims the unowned. */
export function useLineStyles(editor: CodeEditor, runs: Run[], highlighted: string | undefined): void {
  useEffect(() => {
    const decorations = runs.flatMap((run) => {
      const classes = classesOf(run, highlighted);
      const range = { startLineNumber: run.start, startColumn: 1, endLineNumber: run.end, endColumn: 1 };
      return classes ? { range, options: { ...classes, isWholeLine: true } } : [];
    });
    const collection = editor.createDecorationsCollection(decorations);
    return () => collection.clear();
  }, [editor, runs, highlighted]);
}
