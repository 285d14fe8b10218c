import { type editor, Range } from 'monaco-editor/editor.js';
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { Problem } from '#core/api/failure.ts';
import { lineEdits, splitLines } from '#core/text/line-edits.ts';
import { createEditor, openText } from './create-editor.ts';
import { type CodeEditor, EditorContext } from './editor-context.ts';
import { goToLine } from './go-to-line.ts';
import { markProblems } from './mark-problems.ts';
import type { SchemaFor } from './schema-help.ts';
import { useHints } from './use-hints.ts';
import styles from './yaml-editor.module.css';

/** Changes only the lines that differ, as one step of undo, so the cursor and the scroll stay put. */
function setText(model: editor.ITextModel, text: string): void {
  const edits = lineEdits(splitLines(model.getValue()), splitLines(text)).map(({ start, end, lines }) => ({
    range: model.validateRange(new Range(start + 1, 1, end + 1, 1)),
    text: lines.join(''),
  }));
  model.pushStackElement();
  model.pushEditOperations(null, edits, () => null);
  model.pushStackElement();
}

/** Monaco forgets its history only when all the text is set, which also resets the view. */
function forgetHistory(instance: editor.ICodeEditor): void {
  const view = instance.saveViewState();
  instance.setValue(instance.getValue());
  instance.restoreViewState(view);
}

export interface YamlEditorHandle {
  goToLine(line: number): void;
}

interface Props {
  label: string;
  value: string;
  onChange?: (value: string) => void;
  problems?: readonly Problem[];
  /** Turns on help. It is asked for the kind of each document in the text, and must keep its identity. */
  schemaFor?: SchemaFor;
  readOnly?: boolean;
  /** A new `value` can be undone, unless this changes with it. */
  historyKey?: number;
  /** Drawn left of the line numbers. It reaches the editor through `useEditor`. */
  gutter?: ReactNode;
  ref?: Ref<YamlEditorHandle>;
}

/** Fills its parent. Load it with `lazy`: Monaco is several times the size of the rest of the app. */
export function YamlEditor(props: Props): ReactNode {
  const { label, value, onChange, problems, schemaFor, readOnly = false, historyKey, gutter, ref } = props;
  const host = useRef<HTMLDivElement>(null);
  const [empty, setEmpty] = useState<CodeEditor>();
  const [instance, setInstance] = useState<CodeEditor>();

  const open = useEffectEvent((created: CodeEditor) => openText(created, value));
  const report = useEffectEvent((text: string) => onChange?.(text));
  const echoing = useRef(false);
  /** The text as last reported, so that a large one is not read back at each key. */
  const typed = useRef<string>(undefined);

  // Making the editor and opening its text are two effects, so that each is a task of its own. Both are slow.
  useEffect(() => {
    if (!host.current) return undefined;
    const created = createEditor(host.current);
    created.onDidChangeModelContent(({ isFlush }) => {
      if (echoing.current || isFlush) return;
      typed.current = created.getValue();
      report(typed.current);
    });
    created.onDidChangeModel(() => setInstance(created));
    setEmpty(created);
    return () => created.dispose();
  }, []);

  useEffect(() => {
    if (empty) open(empty);
  }, [empty]);

  useLayoutEffect(() => {
    const model = instance?.getModel();
    if (!model || value === typed.current || model.getValue() === value) return;
    typed.current = undefined;
    echoing.current = true;
    setText(model, value);
    echoing.current = false;
  }, [instance, value, historyKey]);

  useLayoutEffect(() => {
    if (instance?.getModel()?.canUndo()) forgetHistory(instance);
  }, [instance, historyKey]);

  useEffect(() => instance?.updateOptions({ readOnly, ariaLabel: label }), [instance, readOnly, label]);

  useEffect(() => {
    const model = instance?.getModel();
    if (model) markProblems(model, problems ?? []);
  }, [instance, problems]);

  useHints(instance, value, schemaFor);

  useImperativeHandle(
    ref,
    () => ({
      goToLine: (line) => instance && goToLine(instance, line),
    }),
    [instance],
  );

  return (
    <fieldset className={styles.editor} aria-label={label}>
      {instance && <EditorContext value={instance}>{gutter}</EditorContext>}
      <div className={styles.frame}>
        <div ref={host} className={styles.host} />
      </div>
    </fieldset>
  );
}
