import { type ReactNode, use } from 'react';
import { isMeantToLast } from '#core/draft/overwritten.ts';
import { pathId } from '#core/fields/path.ts';
import { Button } from '#web/ui/button.tsx';
import { Warnings } from '#web/ui/notice.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { EditActions } from './edit-actions.tsx';
import { OverwrittenNotice, useOverwritten } from './overwritten.tsx';
import { Rollout } from './rollout.tsx';
import { Card } from './card.tsx';
import styles from './review-panel.module.css';
import { UNDO_LOST } from './send-edit.ts';
import { goToField } from './findings.tsx';
import type { Editing } from './use-editing.ts';
import type { Written } from './use-apply.ts';
import { ReviewRestarts } from './review-restarts.ts';
import { useUsers } from './use-users.ts';
import { UsedBy } from './used-by.tsx';
import { countOf } from '#core/words.ts';

interface Props {
  editing: Editing;
  written: Written;
  onGoToLine?: (line: number) => void;
}

/** What a write changed and how its rollout goes, with Undo. */
export function WrittenPanel({ editing, written, onGoToLine }: Props): ReactNode {
  const { context, objectRef, draft, write, undo } = editing;
  const { changes, warnings, edit, deviations = [] } = written;
  const surprises = deviations.filter(({ expected }) => !expected);
  const users = useUsers(context, objectRef, changes);
  const reviewRestarts = use(ReviewRestarts);
  const goTo = goToField(draft, onGoToLine);
  const overwritten = useOverwritten(written, draft.live);
  // The rollout is then someone else's, and there is nothing to undo or commit.
  const isGone = overwritten.length > 0 && overwritten.length === changes.filter(isMeantToLast).length;
  return (
    <>
      <header className={styles.header}>
        <h2>
          {changes.length > 0 ? `Applied ${countOf(changes.length, 'change')}` : 'No value changed'}
          {surprises.length > 0 && ', not as reviewed'}
        </h2>
        <output>Written to {context}.</output>
      </header>
      <div className={styles.findings}>
        <Warnings of={warnings} />
        {surprises.length > 0 && (
          <section className={styles.group} aria-label="Not as reviewed">
            <h3>Reviewed (−) and stored (+)</h3>
            {surprises.map(({ path, previewed, stored }) => (
              <Card key={pathId(path)} path={path} onGoTo={goTo}>
                <ValueDiff before={previewed} after={stored} />
              </Card>
            ))}
          </section>
        )}
        <OverwrittenNotice context={context} uid={draft.live.uid} fields={overwritten} isWhole={isGone} />
        {!isGone && (
          <Rollout
            context={context}
            objectRef={objectRef}
            onUndo={() => (edit ? undo(edit) : toast(UNDO_LOST, 'warn'))}
          />
        )}
        {surprises.length > 0 && changes.length > 0 && <h3>Before (−) and now (+)</h3>}
        {changes.map(({ id, path, before, after, note }) => (
          <Card key={id} path={path} onGoTo={goTo}>
            <ValueDiff before={before} after={after} />
            {note && <p>{note}</p>}
          </Card>
        ))}
        {users && <UsedBy users={users} />}
      </div>
      <footer className={styles.footer}>
        {edit && !isGone && (
          <EditActions
            context={context}
            objectRef={objectRef}
            edit={edit}
            fields={changes.map(({ pointer }) => pointer)}
            draft={draft}
            onUndo={undo}
          />
        )}
        {users && !isGone && users.restarts.length > 0 && (
          <Button onClick={() => reviewRestarts?.(context, users.restarts)}>
            Restart {countOf(users.restarts.length, 'workload')}…
          </Button>
        )}
        <Button onClick={write.reset}>Close</Button>
      </footer>
    </>
  );
}
