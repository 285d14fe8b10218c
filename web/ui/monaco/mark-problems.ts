import { editor, MarkerSeverity } from 'monaco-editor/editor.js';
import type { Problem } from '#core/api/failure.ts';

/** Underlines the problems that have a line, in place of the earlier ones of that severity. */
export function markProblems(
  model: editor.ITextModel,
  problems: readonly Problem[],
  severity = MarkerSeverity.Error,
): void {
  const markers = problems.flatMap(({ message, line }) => {
    if (line === undefined) return [];
    const { lineNumber } = model.validatePosition({ lineNumber: line, column: 1 });
    return {
      message,
      severity,
      startLineNumber: lineNumber,
      startColumn: model.getLineFirstNonWhitespaceColumn(lineNumber),
      endLineNumber: lineNumber,
      endColumn: model.getLineMaxColumn(lineNumber),
    };
  });
  editor.setModelMarkers(model, `kadastre-${severity}`, markers);
}
