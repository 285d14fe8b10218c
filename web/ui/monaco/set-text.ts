import { type editor, Range } from 'monaco-editor/editor.js';
import { lineEdits, splitLines } from '#core/draft/line-edits.ts';

/** Changes only the lines that differ, as one step of undo, so the cursor and the scroll stay put. */
export function setText(model: editor.ITextModel, text: string): void {
  const edits = lineEdits(splitLines(model.getValue()), splitLines(text)).map(({ start, end, lines }) => ({
    range: model.validateRange(new Range(start + 1, 1, end + 1, 1)),
    text: lines.join(''),
  }));
  model.pushStackElement();
  model.pushEditOperations(null, edits, () => null);
  model.pushStackElement();
}

/** Monaco forgets its history only when all the text is set, which also resets the view. */
export function forgetHistory(instance: editor.ICodeEditor): void {
  const view = instance.saveViewState();
  instance.setValue(instance.getValue());
  instance.restoreViewState(view);
}
