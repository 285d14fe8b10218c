import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Draft } from '#core/draft/draft.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Popover } from '#web/ui/popover.tsx';
import { Time } from '#web/ui/time.tsx';
import { countOf } from '#core/words.ts';
import { EditActions } from '#web/shared/editing/edit-actions.tsx';
import { useHistory } from '#web/shared/editing/edit-store.ts';
import styles from './history.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  prefix: string;
  draft: Draft;
  onUndo: (edit: StoredEdit) => void;
}

function Edits({ prefix, ...actions }: Props): ReactNode {
  const { data, error } = useHistory(prefix);
  return (
    <>
      <h3>Edits from this browser</h3>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data?.readable.length === 0 && (
        <p>None yet. Each edit that you apply is listed here, with Undo and the way to Git.</p>
      )}
      <ol>
        {data?.readable.map(([key, edit]) => (
          <li key={key}>
            <Time value={edit.at} />
            <code>{edit.fields.map(({ name }) => name).join(', ')}</code>
            <EditActions edit={edit} {...actions} />
          </li>
        ))}
      </ol>
      {!!data?.unreadable && <p>This version of Kadastre cannot read {countOf(data.unreadable, 'edit')}.</p>}
    </>
  );
}

export function HistoryMenu({ onUndo, ...props }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button variant="ghost" size="small">
      <History />
      History
    </Button>
  );
  function undo(edit: StoredEdit): void {
    setOpen(false);
    onUndo(edit);
  }
  return (
    <Popover
      label="History"
      trigger={trigger}
      align="end"
      open={open}
      onOpenChange={setOpen}
      className={styles.history}
    >
      <Edits {...props} onUndo={undo} />
    </Popover>
  );
}
