import type { CodeEditor } from './editor-context.ts';

export function goToLine(editor: CodeEditor, lineNumber: number): void {
  // It had no size while it was hidden.
  editor.layout();
  editor.setPosition({ lineNumber, column: Number.MAX_SAFE_INTEGER });
  editor.revealLineInCenterIfOutsideViewport(lineNumber);
  editor.focus();
}
