import { type Dispatch, useReducer, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import {
  type Draft,
  type DraftEvent,
  type DraftFormProps,
  type DraftStart,
  openDraft,
  reduceDraft,
} from '#core/draft/draft.ts';
import { undoObstacle } from '#core/draft/history.ts';
import { keyPrefix, type StoredEdit } from '#core/draft/stored.ts';
import { useObject } from '#web/api/object.ts';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import { type Review, useReview } from './use-review.ts';
import { type Apply, draftLeftWith, useApply } from './use-apply.ts';
import { yamlWorker } from './yaml-worker.ts';

/** A draft of one object, with its review, its write and its undo. */
export interface Editing extends DraftFormProps {
  review: Review;
  write: Apply;
  deleted: boolean;
  undo: (edit: StoredEdit) => void;
}

/** Makes the reverse of an edit the draft. Nothing is written until that is reviewed and applied. */
function loadUndo(edit: StoredEdit, draft: Draft, dispatch: Dispatch<DraftEvent>): void {
  const obstacle = undoObstacle(edit, draft);
  if (obstacle) return toast(obstacle, 'warn');
  yamlWorker.reverseOf(edit.undo, draft.live).then(({ base, text }) => {
    if (text === base.yaml) toast('Nothing to undo: these fields have their earlier values.', 'neutral');
    else dispatch({ type: 'reversed', base, text, restores: edit.undo.earlier });
  }, toastFailure);
}

/** `live` is the newest view of the object, without its status. A draft beside the editor's has its own `writeKey`. */
export function useEditing(
  context: string,
  objectRef: ObjectRef,
  live: ObjectView,
  start?: DraftStart,
  writeKey = keyPrefix(context, objectRef),
): Editing {
  const [draft, dispatch] = useReducer(reduceDraft, live, (view) => {
    const left = start ? undefined : draftLeftWith(writeKey);
    return left ? reduceDraft(left, { type: 'observed', view }) : openDraft(view, start);
  });
  const [seen, setSeen] = useState(live);
  if (seen !== live) {
    setSeen(live);
    dispatch({ type: 'observed', view: live });
  }
  const review = useReview(context, objectRef, draft);
  const write = useApply({ context, objectRef, draft, dispatch }, review, writeKey);
  const deleted = isFailure(useObject(context, objectRef).error, 'not-found');
  const undo = (edit: StoredEdit): void => loadUndo(edit, draft, dispatch);
  return { context, objectRef, draft, dispatch, review, write, deleted, undo };
}
