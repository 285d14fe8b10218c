import { clsx } from 'clsx';
import { KeyCode, KeyMod } from 'monaco-editor/editor.js';
import { Popover } from 'radix-ui';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER, type Run, runsOf } from '#core/blame/runs.ts';
import floating from '#web/ui/floating.module.css';
import { type CodeEditor, useEditor } from '#web/ui/monaco/editor-context.ts';
import { useEditorAction } from '#web/ui/monaco/use-editor-action.ts';
import { useNow } from '#web/ui/use-now.ts';
import styles from './gutter.module.css';
import { OwnerCard } from './owner-card.tsx';
import { colourOf, type Palette } from '#web/ui/owner-palette.ts';
import { useViewport } from './use-viewport.ts';

interface Props {
  marks: LineMark[];
  palette: Palette;
  highlighted?: string;
}

/** The line whose owners are shown: the one under the pointer, or the cursor's after Alt-O. */
function useInspectedLine(): [number | undefined, (line: number | undefined) => void] {
  const editor = useEditor();
  const [line, setLine] = useState<number>();
  useEditorAction('Who owns this line', KeyMod.Alt | KeyCode.KeyO, setLine);
  useEffect(() => {
    const listener = editor.onDidChangeCursorPosition(() => setLine(undefined));
    return () => listener.dispose();
  }, [editor]);
  return [line, setLine];
}

/** Drawn by React and not as Monaco decorations, which would take a manager's name as HTML or CSS. */
export function Gutter({ marks, palette, highlighted }: Props): ReactNode {
  const editor = useEditor();
  const rows = useViewport(editor).filter(({ line }) => line <= marks.length);
  const now = useNow(60_000);
  const runs = useMemo(() => runsOf(marks, now), [marks, now]);
  const [inspected, inspect] = useInspectedLine();
  useLineStyles(editor, runs, highlighted);

  const [first, last] = [rows[0]?.line ?? 0, rows.at(-1)?.line ?? 0];
  const onScreen = runs.filter(({ start, end }) => end >= first && start <= last);
  const firstInFull = rows.find(({ top }) => top >= 0)?.line;
  const anchor = rows.find(({ line }) => line === inspected);
  const mark = anchor && marks[anchor.line - 1];

  function colour(run: Run): string {
    if (run.kind === 'changed') return 'var(--draft)';
    return colourOf(palette, isHighlighted(run, highlighted) ? highlighted : run.names[0]);
  }

  return (
    <div
      className={styles.gutter}
      onMouseLeave={() => inspect(undefined)}
      onWheel={({ deltaY }) => editor.setScrollTop(editor.getScrollTop() + deltaY)}
    >
      {rows.map(({ line, top }) => {
        const run = onScreen.find(({ start, end }) => start <= line && line <= end);
        const lit = run && isHighlighted(run, highlighted);
        const named = run && run.kind !== 'unowned' && (line === run.start || line === firstInFull);
        return (
          <div
            key={line}
            className={clsx(styles.row, lit && styles.highlightedLine, highlighted && !lit && styles.faded)}
            style={{ top, color: run && colour(run) }}
            data-line={line}
            data-kind={run?.kind}
            data-run={run?.label}
            onMouseMove={() => inspect(line)}
          >
            {named && <bdi>{run.label}</bdi>}
          </div>
        );
      })}
      {mark && (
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
              <OwnerCard mark={mark} palette={palette} />
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </div>
  );
}

function isHighlighted({ kind, names }: Run, highlighted: string | undefined): boolean {
  return kind === 'unowned' ? highlighted === NO_OWNER : names.some((name) => name === highlighted);
}

function classesOf(
  run: Run,
  highlighted: string | undefined,
): Record<string, string | undefined> | undefined {
  if (run.kind === 'changed') return { className: styles.changedLine, marginClassName: styles.changedLine };
  if (isHighlighted(run, highlighted)) {
    return { className: styles.highlightedLine, marginClassName: styles.highlightedLine };
  }
  return run.kind === 'unowned' ? { inlineClassName: styles.unownedText } : undefined;
}

/** Tints the changed lines and those of the highlighted owner, and dims the unowned. */
function useLineStyles(editor: CodeEditor, runs: Run[], highlighted: string | undefined): void {
  useEffect(() => {
    const decorations = runs.flatMap((run) => {
      const classes = classesOf(run, highlighted);
      const range = { startLineNumber: run.start, startColumn: 1, endLineNumber: run.end, endColumn: 1 };
      return classes ? { range, options: { ...classes, isWholeLine: true } } : [];
    });
    const collection = editor.createDecorationsCollection(decorations);
    return () => collection.clear();
  }, [editor, runs, highlighted]);
}
