import { editor, MarkerSeverity } from 'monaco-editor/editor.js';
import type { Problem } from '#core/api/failure.ts';

/** Underlines the problems that have a line. */
export function markProblems(model: editor.ITextModel, problems: readonly Problem[]): void {
  const markers = problems.flatMap(({ message, line }) => {
    if (line === undefined) return [];
    const { lineNumber } = model.validatePosition({ lineNumber: line, column: 1 });
    return {
      message,
      severity: MarkerSeverity.Error,
      startLineNumber: lineNumber,
      startColumn: model.getLineFirstNonWhitespaceColumn(lineNumber),
      endLineNumber: lineNumber,
      endColumn: model.getLineMaxColumn(lineNumber),
    };
  });
  editor.setModelMarkers(model, 'kadastre', markers);
}
