import { editor as monaco, Range } from 'monaco-editor/editor.js';
import { type ReactNode, useEffect } from 'react';
import type { LineMark } from '#core/blame/line-mark.ts';
import { abridge, holdsRecord } from '#core/blame/records.ts';
import { useEditor } from '#web/ui/monaco/editor-context.ts';
import styles from './abridged-records.module.css';

/** Draws a few words over a program's JSON. The text stays as it is, and shows while a cursor or selection is on its line. */
export function AbridgedRecords({ marks }: { marks: LineMark[] }): ReactNode {
  const editor = useEditor();
  useEffect(() => {
    const model = editor.getModel();
    if (!model) return undefined;
    const records = marks.slice(0, model.getLineCount()).flatMap((mark, index) => {
      const found = holdsRecord(mark) && abridge(mark, model.getLineContent(index + 1));
      if (!found) return [];
      const options: monaco.IModelDecorationOptions = {
        inlineClassName: styles.json,
        inlineClassNameAffectsLetterSpacing: true,
        before: {
          content: `{ ${found.summary} }`,
          inlineClassName: styles.summary,
          cursorStops: monaco.InjectedTextCursorStops.None,
        },
      };
      return {
        range: new Range(index + 1, found.start + 1, index + 1, model.getLineMaxColumn(index + 1)),
        options,
      };
    });
    if (records.length === 0) return undefined;

    const collection = editor.createDecorationsCollection();
    const isVisited = ({ startLineNumber: line }: Range): boolean =>
      !!editor.getSelections()?.some((each) => each.startLineNumber <= line && line <= each.endLineNumber);
    const draw = (): unknown => collection.set(records.filter(({ range }) => !isVisited(range)));
    draw();
    const version = model.getVersionId();
    const listener = editor.onDidChangeCursorSelection(({ modelVersionId }) => {
      // After a keystroke the lines may have moved, and new marks are on their way.
      if (modelVersionId === version) draw();
    });
    return () => {
      listener.dispose();
      collection.clear();
    };
  }, [editor, marks]);
  return null;
}
