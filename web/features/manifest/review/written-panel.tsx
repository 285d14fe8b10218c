import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Draft } from '#core/draft/draft.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { Button } from '#web/ui/button.tsx';
import { Warnings } from '#web/ui/notice.tsx';
import { SidePanel } from '#web/ui/side-panel.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { EditActions } from '../history/edit-actions.tsx';
import { Rollout } from '../rollout/rollout.tsx';
import { yamlWorker } from '../yaml-worker.ts';
import { Card } from '#web/shared/editing/card.tsx';
import styles from './review-panel.module.css';
import { UNDO_LOST } from './send-edit.ts';
import type { Written } from './use-write.ts';
import { countOf } from '#core/words.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  written: Written;
  draft: Draft;
  onUndo: (edit: StoredEdit) => void;
  onClose: () => void;
  onGoToLine: (line: number) => void;
}

export function WrittenPanel(props: Props): ReactNode {
  const { context, objectRef, written, draft, onUndo, onClose, onGoToLine } = props;
  const { changes, warnings, edit } = written;
  const goTo = (path: FieldPath): void =>
    void yamlWorker.lineOf(draft.text, draft.base.shape, path).then(onGoToLine);
  return (
    <SidePanel label="Written">
      <header className={styles.header}>
        <h2>Applied {countOf(changes.length, 'change')}</h2>
        <output>Written to {context}.</output>
      </header>
      <div className={styles.findings}>
        <Warnings of={warnings} />
        <Rollout
          context={context}
          objectRef={objectRef}
          onUndo={() => (edit ? onUndo(edit) : toast(UNDO_LOST, 'warn'))}
        />
        {changes.map(({ id, path, before, after }) => (
          <Card key={id} path={path} onGoTo={goTo}>
            <ValueDiff before={before} after={after} />
          </Card>
        ))}
      </div>
      <footer className={styles.footer}>
        {edit && <EditActions objectRef={objectRef} edit={edit} draft={draft} onUndo={onUndo} />}
        <Button onClick={onClose}>Close</Button>
      </footer>
    </SidePanel>
  );
}
