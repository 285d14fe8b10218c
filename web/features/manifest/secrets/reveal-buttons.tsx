import { Eye, EyeOff } from 'lucide-react';
import { KeyCode, KeyMod } from 'monaco-editor/editor.js';
import type { Dispatch, ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { ObjectRef } from '#core/api/common.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import type { Draft, DraftEvent } from '#core/draft/draft.ts';
import { fieldNameOf } from '#core/fields/path.ts';
import { call } from '#web/api/call.ts';
import { Button } from '#web/ui/button.tsx';
import { useEditor } from '#web/ui/monaco/editor-context.ts';
import { useEditorAction } from '#web/ui/monaco/use-editor-action.ts';
import { toastFailure } from '#web/ui/toast.tsx';
import { useViewport } from '../gutter/use-viewport.ts';
import { yamlWorker } from '#web/shared/editing/yaml-worker.ts';
import styles from './reveal.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  draft: Draft;
  marks: LineMark[];
  dispatch: Dispatch<DraftEvent>;
}

/** The Secret's key on a line. A line with a typed value has none, since there is nothing to reveal or hide. */
function keyOn(mark: LineMark | undefined): string | undefined {
  if (!mark || mark.changed) return undefined;
  const [field, key] = mark.path;
  return key && (field === 'f:data' || field === 'f:stringData') ? fieldNameOf(key) : undefined;
}

/** Reveal or Hide, at the end of the line of each key. */
export function RevealButtons({ context, objectRef, draft, marks, dispatch }: Props): ReactNode {
  const editor = useEditor();
  const rows = useViewport(editor);
  const isShown = (key: string): boolean => draft.revealed?.values.has(key) ?? false;

  async function eventFor(key: string): Promise<DraftEvent> {
    const value = isShown(key)
      ? undefined
      : await call(context, 'POST /object/reveal', { query: objectRef, body: { key } });
    return yamlWorker.toggleValue(draft, key, value);
  }
  function toggle(key: string | undefined): void {
    if (key !== undefined) eventFor(key).then(dispatch, toastFailure);
  }

  useEditorAction('Reveal or hide this value', KeyMod.Alt | KeyCode.KeyR, (line) =>
    toggle(keyOn(marks[line - 1])),
  );

  const buttons = rows.map(({ line, top }) => {
    const key = keyOn(marks[line - 1]);
    if (key === undefined || key === keyOn(marks[line - 2])) return undefined;
    const end = editor.getScrolledVisiblePosition({ lineNumber: line, column: Number.MAX_SAFE_INTEGER });
    const verb = isShown(key) ? 'Hide' : 'Reveal';
    return (
      <Button
        key={line}
        size="small"
        aria-label={`${verb} ${key}`}
        style={{ top, left: `min(max(${(end?.left ?? 0) + 16}px, 360px), 100% - 96px)` }}
        onClick={() => toggle(key)}
      >
        {isShown(key) ? <EyeOff /> : <Eye />}
        {verb}
      </Button>
    );
  });
  return createPortal(<div className={styles.layer}>{buttons}</div>, editor.getContainerDomNode());
}
