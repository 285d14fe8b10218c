import type { ObjectRef } from '#core/api/common.ts';
import {
  type Change,
  type Earlier,
  type EditRequest,
  isConflict,
  type ObjectChange,
} from '#core/api/edit.ts';
import type { ObjectView, Revealed } from '#core/api/object.ts';
import { fieldNameOf } from '#core/fields/path.ts';
import type { StoredDraft } from './stored.ts';

/** The values of a Secret that the user asked to see, and the base's text with them in it. */
export interface Reveals {
  values: Map<string, Revealed>;
  yaml: string;
}

/** An edit in progress. It is plain data, and its views hold no `status`. */
export interface Draft {
  /** What `text` was made from. The server merges the difference between the two into the object. */
  base: ObjectView;
  /** The newest view of whatever has the object's name. */
  live: ObjectView;
  text: string;
  /** The ids of the changes that the user agreed to take from their owners. */
  approved: string[];
  /** Goes up whenever the draft needs a new dry run. */
  revision: number;
  /** Goes up when the cluster's changes enter the text. The editor then clears its undo stack, to keep them. */
  epoch: number;
  /** Set when the draft undoes an edit. */
  restores?: Earlier;
  revealed?: Reveals;
  /** The values under a Secret's `data` that the user said are base64 of binary. */
  binary?: string[];
  /** Set when a button asked for the edit. It is sent in place of the text. */
  change?: ObjectChange;
}

/** What a draft opens with: one that was stored, or what a button asked for. */
export type DraftStart = Pick<StoredDraft, 'base' | 'text' | 'restores'> &
  Partial<Pick<Draft, 'change' | 'approved'>>;

export type DraftEvent =
  | { type: 'typed'; text: string }
  | { type: 'observed'; view: ObjectView }
  | { type: 'approved' | 'withdrawn'; id: string }
  | { type: 'discarded' }
  | { type: 'meant-binary'; value: string }
  // A worker computes these four. Each is dropped if the user has typed in the meantime.
  | { type: 'rewritten'; from: string; text: string }
  | { type: 'rebased'; from: string; text: string; onto: ObjectView }
  | { type: 'reversed'; base: ObjectView; text: string; restores: Earlier }
  | { type: 'revealed'; from: string; baseVersion: string; text: string; revealed?: Reveals }
  /** `view` is the object after the write, if it could be read. */
  | { type: 'written'; text: string; view?: ObjectView };

/** What a form that edits the draft beside the editor is given. */
export interface DraftFormProps {
  context: string;
  objectRef: ObjectRef;
  draft: Draft;
  dispatch: (event: DraftEvent) => void;
}

export function openDraft(live: ObjectView, start?: DraftStart): Draft {
  const { text = live.yaml, restores, change, approved = [] } = start ?? {};
  const base = start ? { ...start.base, fields: live.fields } : live;
  return { base, live, text, restores, change, approved, revision: 0, epoch: 0 };
}

export const isDirty = ({ base, revealed, text, change }: Draft): boolean =>
  !!change || text !== (revealed ?? base).yaml;

/** The base as the editor shows it. A revealed key keeps its owners under `stringData`. */
export function shownBase(base: ObjectView, revealed: Reveals | undefined): ObjectView {
  if (!revealed) return base;
  const moved = base.fields
    .filter(
      ({ path: [field, key] }) => field === 'f:data' && key && revealed.values.has(fieldNameOf(key) ?? ''),
    )
    .map(({ path, pointer, owners }) => ({
      path: path.with(0, 'f:stringData'),
      pointer: pointer.replace('/data', '/stringData'),
      owners,
    }));
  return { ...base, yaml: revealed.yaml, fields: [...base.fields, ...moved] };
}

/** Whether the object was deleted and another made under its name. */
export const isReplaced = ({ base, live }: Draft): boolean => base.uid !== live.uid;

/** Whether the object has changes that the draft's text does not show. */
export const isBehind = (draft: Draft): boolean =>
  isDirty(draft) && !isReplaced(draft) && draft.base.yaml !== draft.live.yaml;

function startFrom(draft: Draft, base: ObjectView, text = base.yaml): Draft {
  return { ...draft, base, text, revealed: undefined, epoch: draft.epoch + (text === draft.text ? 0 : 1) };
}

/** A draft with nothing to lose shows the live object. Revealed values last until that changes. */
function followIfClean(draft: Draft): Draft {
  if (isDirty(draft)) return draft;
  const stays = draft.revealed && draft.base.resourceVersion === draft.live.resourceVersion;
  return {
    ...(stays ? draft : startFrom(draft, draft.live)),
    approved: [],
    restores: undefined,
    binary: undefined,
  };
}

function withText(draft: Draft, text: string): Draft {
  return text === draft.text ? draft : { ...draft, text, revision: draft.revision + 1 };
}

/** What a review depends on: the object's values and who owns them, but not its status. */
function valuesAndOwners({ uid, yaml, fields }: ObjectView): string {
  const claims = fields
    .filter(({ path }) => path[0] !== 'f:status')
    .map(({ owners }) =>
      owners.map(({ manager, operation, subresource }) => [manager, operation, subresource]),
    );
  return JSON.stringify([uid, yaml, claims]);
}

function observe(draft: Draft, view: ObjectView): Draft {
  const moved = isDirty(draft) && valuesAndOwners(view) !== valuesAndOwners(draft.live);
  return followIfClean({ ...draft, live: view, revision: draft.revision + (moved ? 1 : 0) });
}

/** What was typed during the write stays, as a change to what was written. */
function afterWrite(draft: Draft, text: string, view: ObjectView | undefined): Draft {
  const base = { ...(view ?? draft.base), yaml: text };
  const next = {
    ...draft,
    base,
    approved: [],
    restores: undefined,
    revealed: undefined,
    change: undefined,
    revision: draft.revision + 1,
  };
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
    case 'meant-binary':
      return { ...draft, binary: [...(draft.binary ?? []), event.value], revision: draft.revision + 1 };
    case 'discarded':
      return followIfClean({ ...withText(draft, (draft.revealed ?? draft.base).yaml), change: undefined });
    case 'rewritten':
      return event.from === draft.text ? followIfClean(withText(draft, event.text)) : draft;
    case 'rebased':
      if (event.from !== draft.text) return draft;
      return followIfClean({ ...startFrom(draft, event.onto, event.text), revision: draft.revision + 1 });
    case 'reversed':
      if (isDirty(draft)) return draft;
      return {
        ...startFrom(draft, event.base, event.text),
        restores: event.restores,
        revision: draft.revision + 1,
      };
    case 'revealed':
      // A value read from another version of the Secret would look like an edit.
      if (event.from !== draft.text || event.baseVersion !== draft.base.resourceVersion) return draft;
      return followIfClean({
        ...withText(draft, event.text),
        revealed: event.revealed,
        epoch: draft.epoch + 1,
      });
    case 'written':
      return afterWrite(draft, event.text, event.view);
  }
}

/** The conflicts that still wait for a yes. */
export function undecided({ approved }: Draft, changes: Change[]): Change[] {
  return changes.filter((change) => isConflict(change) && !approved.includes(change.id));
}

export function editRequest({ base, revealed, text, approved, restores, binary = [] }: Draft): EditRequest {
  return {
    uid: base.uid,
    resourceVersion: base.resourceVersion,
    base: (revealed ?? base).yaml,
    draft: text,
    take: approved,
    binary,
    restores,
  };
}
