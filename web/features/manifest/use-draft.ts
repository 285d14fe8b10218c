import { type Dispatch, useReducer, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import { type Draft, type DraftEvent, openDraft, reduceDraft } from '#core/draft/draft.ts';
import type { StoredDraft } from '#core/draft/stored.ts';

/** A draft of `live`, which is told of each newer view. */
export function useDraft(live: ObjectView, stored?: StoredDraft): [Draft, Dispatch<DraftEvent>] {
  const [draft, dispatch] = useReducer(reduceDraft, live, (view) => openDraft(view, stored));
  const [seen, setSeen] = useState(live);
  if (seen !== live) {
    setSeen(live);
    dispatch({ type: 'observed', view: live });
  }
  return [draft, dispatch];
}
