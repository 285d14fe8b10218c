import type { Change, EditRequest } from '#core/api/edit.ts';
import type { ObjectView } from '#core/api/object.ts';

/** An edit in progress. It is plain data, and its views hold no `status`. */
export interface Draft {
  /** What `text` was made from. The server merges the difference between the two into the object. */
  base: ObjectView;
  /** The newest view of whatever has the object's name. */
  live: ObjectView;
  text: string;
  /** The ids of the changes that the user agreed to take from their owners. */
  approved: string[];
  /** Moves whenever a review of the draft may have become untrue. */
  revision: number;
  /** Moves when the text takes in the cluster's changes, which undo in the editor must not take out. */
  epoch: number;
}

export type DraftEvent =
  | { type: 'typed'; text: string }
  | { type: 'observed'; view: ObjectView }
  | { type: 'approved' | 'withdrawn'; id: string }
  | { type: 'discarded' }
  // These two are worked out off the main thread, from a text that may have been typed over since.
  | { type: 'rewritten'; from: string; text: string }
  | { type: 'rebased'; from: string; text: string; onto: ObjectView }
  /** `view` is the object after the write, if it could be read. */
  | { type: 'written'; text: string; view?: ObjectView };

export function openDraft(view: ObjectView): Draft {
  return { base: view, live: view, text: view.yaml, approved: [], revision: 0, epoch: 0 };
}

export const isDirty = ({ base, text }: Draft): boolean => text !== base.yaml;

/** Whether the object was deleted and another made under its name. */
export const isReplaced = ({ base, live }: Draft): boolean => base.uid !== live.uid;

function startFrom(draft: Draft, base: ObjectView, text = base.yaml): Draft {
  return { ...draft, base, text, epoch: draft.epoch + (text === draft.text ? 0 : 1) };
}

/** A draft with nothing to lose shows the live object. */
function followIfClean(draft: Draft): Draft {
  return isDirty(draft) ? draft : { ...startFrom(draft, draft.live), approved: [] };
}

function withText(draft: Draft, text: string): Draft {
  return text === draft.text ? draft : { ...draft, text, revision: draft.revision + 1 };
}

/** What a review depends on: the object's values and who owns them, but not its status. */
function substance({ uid, yaml, fields }: ObjectView): string {
  const claims = fields
    .filter(({ path }) => path[0] !== 'f:status')
    .map(({ owners }) =>
      owners.map(({ manager, operation, subresource }) => [manager, operation, subresource]),
    );
  return JSON.stringify([uid, yaml, claims]);
}

function observe(draft: Draft, view: ObjectView): Draft {
  const moved = isDirty(draft) && substance(view) !== substance(draft.live);
  return followIfClean({ ...draft, live: view, revision: draft.revision + (moved ? 1 : 0) });
}

/** What was typed during the write stays, as a change to what was written. */
function afterWrite(draft: Draft, text: string, view: ObjectView | undefined): Draft {
  const base = { ...(view ?? draft.base), yaml: text };
  const next = { ...draft, base, approved: [], revision: draft.revision + 1 };
  return view ? observe(next, view) : next;
}

export function reduceDraft(draft: Draft, event: DraftEvent): Draft {
  switch (event.type) {
    case 'typed':
      return followIfClean(withText(draft, event.text));
    case 'observed':
      return observe(draft, event.view);
    case 'approved':
      return { ...draft, approved: [...new Set([...draft.approved, event.id])] };
    case 'withdrawn':
      return { ...draft, approved: draft.approved.filter((id) => id !== event.id) };
    case 'discarded':
      return followIfClean(withText(draft, draft.base.yaml));
    case 'rewritten':
      return event.from === draft.text ? followIfClean(withText(draft, event.text)) : draft;
    case 'rebased':
      if (event.from !== draft.text) return draft;
      return followIfClean({ ...startFrom(draft, event.onto, event.text), revision: draft.revision + 1 });
    case 'written':
      return afterWrite(draft, event.text, event.view);
  }
}

/** The conflicts that still wait for a yes. */
export function undecided({ approved }: Draft, changes: Change[]): Change[] {
  return changes.filter(({ id, takenFrom }) => takenFrom.length > 0 && !approved.includes(id));
}

export function editRequest({ base, text, approved }: Draft): EditRequest {
  return {
    uid: base.uid,
    resourceVersion: base.resourceVersion,
    base: base.yaml,
    draft: text,
    take: approved,
  };
}
