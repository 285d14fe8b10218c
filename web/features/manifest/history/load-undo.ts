import type { Dispatch } from 'react';
import type { Draft, DraftEvent } from '#core/draft/draft.ts';
import { undoObstacle } from '#core/draft/history.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import { yamlWorker } from '../yaml-worker.ts';

/** Makes the reverse of an edit the draft. Nothing is written until that is reviewed and applied. */
export function loadUndo(edit: StoredEdit, draft: Draft, dispatch: Dispatch<DraftEvent>): void {
  const obstacle = undoObstacle(edit, draft);
  if (obstacle) return toast(obstacle, 'warn');
  yamlWorker.reverseOf(edit.undo, draft.live).then(({ base, text }) => {
    if (text === base.yaml) toast('Nothing to undo: these fields have their earlier values.', 'neutral');
    else dispatch({ type: 'reversed', base, text, restores: edit.undo.earlier });
  }, toastFailure);
}
