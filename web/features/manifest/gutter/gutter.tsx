import { clsx } from 'clsx';
import { type editor as monaco, KeyCode, KeyMod } from 'monaco-editor/editor.js';
import { Popover } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import type { Lines } from '#core/yaml/source-node.ts';
import floating from '#web/ui/floating.module.css';
import { LongName } from '#web/ui/long-name.tsx';
import { useEditor } from '#web/ui/monaco/editor-context.ts';
import { useEditorAction } from '#web/ui/monaco/use-editor-action.ts';
import styles from './gutter.module.css';
import { useViewport } from './use-viewport.ts';

/** Neighbouring lines that share one bar and one label. */
export interface Bar extends Lines {
  kind: string;
  label: string;
  /** The label is for tests and screen readers alone. */
  unlabelled?: boolean;
  colour?: string;
  className?: string;
  /** How the lines look in the editor. */
  text?: Pick<monaco.IModelDecorationOptions, 'className' | 'marginClassName' | 'inlineClassName'>;
}

export const tinted = (className: string | undefined): Bar['text'] => ({
  className,
  marginClassName: className,
});

interface Props {
  lineCount: number;
  /** Must keep its identity while nothing changes. */
  bars: Bar[];
  /** What the editor's menu calls showing a line's card. */
  question: string;
  /** Shown for the line under the pointer, or for the cursor's after Alt-O. */
  cardAt: (line: number) => ReactNode;
  /** What a click does, on a line where it does something. */
  actionAt?: (line: number) => (() => void) | undefined;
}

export function useLineStyles(bars: (Lines & Pick<Bar, 'text'>)[]): void {
  const editor = useEditor();
  useEffect(() => {
    const decorations = bars.flatMap(({ start, end, text }) => {
      const range = { startLineNumber: start, startColumn: 1, endLineNumber: end, endColumn: 1 };
      return text ? { range, options: { ...text, isWholeLine: true } } : [];
    });
    const collection = editor.createDecorationsCollection(decorations);
    return () => collection.clear();
  }, [editor, bars]);
}

function Label({ children: label }: { children: string }): ReactNode {
  const [name = '', ...details] = label.split(/(?= · )/);
  return (
    <span className={styles.label}>
      <LongName title="">{name}</LongName>
      {details}
    </span>
  );
}

/** Drawn by React and not as Monaco decorations, which would take a manager's or a file's name as HTML or CSS. */
export function Gutter({ lineCount, bars, question, cardAt, actionAt }: Props): ReactNode {
  const editor = useEditor();
  const rows = useViewport(editor).filter(({ line }) => line <= lineCount);
  const [inspected, inspect] = useState<number>();
  useEditorAction(question, KeyMod.Alt | KeyCode.KeyO, inspect);
  useEffect(() => {
    const listener = editor.onDidChangeCursorPosition(() => inspect(undefined));
    return () => listener.dispose();
  }, [editor]);
  useLineStyles(bars);

  const [first, last] = [rows[0]?.line ?? 0, rows.at(-1)?.line ?? 0];
  const onScreen = bars.filter(({ start, end }) => end >= first && start <= last);
  const firstInFull = rows.find(({ top }) => top >= 0)?.line;
  const anchor = rows.find(({ line }) => line === inspected);
  const card = anchor && cardAt(anchor.line);

  return (
    <div
      className={styles.gutter}
      onMouseLeave={() => inspect(undefined)}
      onWheel={({ deltaY }) => editor.setScrollTop(editor.getScrollTop() + deltaY)}
    >
      {rows.map(({ line, top }) => {
        const bar = onScreen.find(({ start, end }) => start <= line && line <= end);
        const named = bar && !bar.unlabelled && (line === bar.start || line === firstInFull);
        const action = actionAt?.(line);
        return (
          <div
            key={line}
            className={clsx(styles.row, bar?.className)}
            style={{ top, color: bar?.colour }}
            data-line={line}
            data-kind={bar?.kind}
            data-run={bar?.label}
            onMouseMove={() => inspect(line)}
          >
            {action ? (
              // The editor has a key for this, so Tab need not visit every line.
              <button
                type="button"
                tabIndex={-1}
                aria-label={bar?.label}
                onClick={() => {
                  inspect(undefined);
                  action();
                }}
              >
                {named && <Label>{bar.label}</Label>}
              </button>
            ) : (
              named && <Label>{bar.label}</Label>
            )}
          </div>
        );
      })}
      {card && (
        <Popover.Root key={inspected} open onOpenChange={() => inspect(undefined)}>
          <Popover.Anchor className={styles.anchor} style={{ top: anchor.top }} />
          <Popover.Portal>
            <Popover.Content
              role="tooltip"
              aria-live="polite"
              className={clsx(floating.panel, styles.details)}
              align="start"
              sideOffset={2}
              collisionPadding={8}
              onOpenAutoFocus={(event) => event.preventDefault()}
              onCloseAutoFocus={(event) => event.preventDefault()}
            >
              {card}
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </div>
  );
}
