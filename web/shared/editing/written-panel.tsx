import type { ReactNode } from 'react';
import { Button } from '#web/ui/button.tsx';
import { Warnings } from '#web/ui/notice.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { EditActions } from './edit-actions.tsx';
import { Rollout } from './rollout.tsx';
import { Card } from './card.tsx';
import styles from './review-panel.module.css';
import { UNDO_LOST } from './send-edit.ts';
import { goToField } from './findings.tsx';
import type { Editing } from './use-editing.ts';
import type { Written } from './use-write.ts';
import { countOf } from '#core/words.ts';

interface Props {
  editing: Editing;
  written: Written;
  onGoToLine?: (line: number) => void;
}

/** What a write changed and how its rollout goes, with Undo. */
export function WrittenPanel({ editing, written, onGoToLine }: Props): ReactNode {
  const { context, objectRef, draft, write, undo } = editing;
  const { changes, warnings, edit } = written;
  const goTo = goToField(draft, onGoToLine);
  return (
    <>
      <header className={styles.header}>
        <h2>Applied {countOf(changes.length, 'change')}</h2>
        <output>Written to {context}.</output>
      </header>
      <div className={styles.findings}>
        <Warnings of={warnings} />
        <Rollout
          context={context}
          objectRef={objectRef}
          onUndo={() => (edit ? undo(edit) : toast(UNDO_LOST, 'warn'))}
        />
        {changes.map(({ id, path, before, after }) => (
          <Card key={id} path={path} onGoTo={goTo}>
            <ValueDiff before={before} after={after} />
          </Card>
        ))}
      </div>
      <footer className={styles.footer}>
        {edit && <EditActions objectRef={objectRef} edit={edit} draft={draft} onUndo={undo} />}
        <Button onClick={write.reset}>Close</Button>
      </footer>
    </>
  );
}
