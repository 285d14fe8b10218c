import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { CodeEditor } from '#web/ui/monaco/editor-context.ts';

export interface Row {
  line: number;
  top: number;
}

function rowsOf(editor: CodeEditor): Row[] {
  return editor.getVisibleRanges().flatMap(({ startLineNumber, endLineNumber }, index, ranges) => {
    // Monaco leaves out a line that is only partly in view.
    const first = index === 0 ? Math.max(1, startLineNumber - 1) : startLineNumber;
    const last = index === ranges.length - 1 ? endLineNumber + 1 : endLineNumber;
    return Array.from({ length: last - first + 1 }, (_, offset) => ({
      line: first + offset,
      top: editor.getTopForLineNumber(first + offset) - editor.getScrollTop(),
    }));
  });
}

/** The lines on screen, and where they are. */
export function useViewport(editor: CodeEditor): Row[] {
  const [rows, setRows] = useState<Row[]>([]);
  useEffect(() => {
    // Drawn before Monaco's next frame, or the gutter would trail the text.
    const measure = (): void => queueMicrotask(() => flushSync(() => setRows(rowsOf(editor))));
    const listeners = [
      editor.onDidScrollChange(measure),
      editor.onDidLayoutChange(measure),
      editor.onDidChangeHiddenAreas(measure),
      editor.onDidChangeModelContent(measure),
    ];
    measure();
    return () => listeners.forEach((listener) => listener.dispose());
  }, [editor]);
  return rows;
}
