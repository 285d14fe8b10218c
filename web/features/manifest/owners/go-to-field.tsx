import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation } from 'react-router';
import { type LineMark, lineOfField } from '#core/blame/line-mark.ts';
import { fieldFromSearch } from '#web/api/links.ts';
import { useEditor } from '#web/ui/monaco/editor-context.ts';
import { goToLine } from '#web/ui/monaco/go-to-line.ts';

/** Puts the cursor on the field that the URL names, once for each visit. */
export function GoToField({ marks }: { marks: LineMark[] }): ReactNode {
  const editor = useEditor();
  const { search, key } = useLocation();
  const visited = useRef<string>(undefined);
  useEffect(() => {
    const field = fieldFromSearch(search);
    if (!field || marks.length === 0 || visited.current === key) return;
    visited.current = key;
    const lineNumber = lineOfField(marks, field);
    if (lineNumber !== undefined) goToLine(editor, lineNumber);
  }, [editor, marks, search, key]);
  return null;
}
