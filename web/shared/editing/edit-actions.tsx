import { Undo2 } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Draft } from '#core/draft/draft.ts';
import { undoObstacle } from '#core/draft/history.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { useIsSourceRead } from '#web/api/source.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { Button } from '#web/ui/button.tsx';
import { listOf } from '#core/words.ts';
import { CopyPatchButton } from './copy-patch-button.tsx';
import { revisionOfEdit } from './send-export.ts';
import styles from './review-panel.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  edit: StoredEdit;
  /** The pointers of what it changed. A commit starts with these ticked. */
  fields: string[];
  draft: Draft;
  onUndo: (edit: StoredEdit) => void;
}

/** What can be done with an edit that was applied. */
export function EditActions({ context, objectRef, edit, fields, draft, onUndo }: Props): ReactNode {
  const obstacle = undoObstacle(edit, draft);
  const hidden = edit.fields.filter((field) => field.hidden).map(({ name }) => name);
  const caveat = hidden.length > 0 && `A hidden value cannot be undone: type ${listOf(hidden)} again.`;
  const noteId = useId();
  const isRead = useIsSourceRead(context, objectRef);
  // A restart leaves nothing that belongs in Git.
  const isRestart =
    fields.length === 1 && fields.every((field) => isRestartMark({ path: pathOfPointer(field) }));
  return (
    <div className={styles.actions}>
      {isRestart ? null : isRead ? (
        <CommitButton size="small" fix={{ context, objects: [{ ref: objectRef, fields }] }} />
      ) : (
        <CopyPatchButton objectRef={objectRef} revision={revisionOfEdit(edit, draft.live)} />
      )}
      <Button size="small" disabled={!!obstacle} aria-describedby={noteId} onClick={() => onUndo(edit)}>
        <Undo2 />
        Undo
      </Button>
      <p id={noteId}>{obstacle ?? caveat}</p>
    </div>
  );
}
