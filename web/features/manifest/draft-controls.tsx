import { type ReactNode, useState } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { type Draft, isBehind } from '#core/draft/draft.ts';
import { countOf } from '#core/words.ts';
import type { Editing } from '#web/shared/editing/use-editing.ts';
import { yamlWorker } from '#web/shared/editing/yaml-worker.ts';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { toastFailure } from '#web/ui/toast.tsx';
import styles from './manifest.module.css';
import type { DraftSlot } from './storage/draft-slot.ts';
import type { Keeping } from './storage/use-keeping.ts';

const WORDS: Record<Keeping, string> = {
  clean: '',
  saving: 'Keeping your draft…',
  kept: 'Your draft is kept in this browser.',
  'not-kept': 'This browser could not store your draft. It lasts until you leave.',
};

interface BarProps {
  keeping: Keeping;
  secret: boolean;
  slot: DraftSlot | null;
  children: ReactNode;
}

/** Says what would become of the draft if the tab closed now. */
export function DraftBar({ keeping, secret, slot, children }: BarProps): ReactNode {
  return (
    <div className={styles.bar}>
      <p>
        {secret ? 'A Secret’s draft is never stored. Alt R reveals or hides a line’s value.' : WORDS[keeping]}
        {!!slot?.unreadable &&
          ` Left untouched: ${countOf(slot.unreadable, 'draft')} that this version of Kadastre cannot read.`}
      </p>
      {children}
    </div>
  );
}

/** The text holds still under the user's hands, so this says when the object has not. */
export function BehindNotice({
  editing: { draft, dispatch, review, write },
}: {
  editing: Editing;
}): ReactNode {
  if (!isBehind(draft) || write.isPending) return null;
  const clashes = !!review.failure?.details.overlaps?.length;
  const catchUp = (): void =>
    void yamlWorker
      .textOnLive(draft, [])
      .then((text) => dispatch({ type: 'rebased', from: draft.text, text, onto: draft.live }), toastFailure);
  // Only a review that passed proves that no field was changed on both sides.
  const action = !clashes && (
    <Button size="small" disabled={!review.current || !review.result} onClick={catchUp}>
      Update the text
    </Button>
  );
  return (
    <Notice banner tone="warn" title="The cluster has a newer version." action={action}>
      {clashes
        ? 'It differs at a field that you edited. Choose a value in the review.'
        : 'This text does not show its changes. Apply and Export keep them.'}
    </Notice>
  );
}

interface DiscardProps {
  draft: Draft;
  disabled: boolean;
  onDiscard: () => void;
}

/** The editor can undo a discard, unless it also takes in the cluster's changes. Then this asks first. */
export function DiscardButton({ draft, disabled, onDiscard }: DiscardProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const isFinal = draft.base.yaml !== draft.live.yaml;
  const close = (): void => setAsking(false);
  return (
    <>
      <Button disabled={disabled} onClick={isFinal ? () => setAsking(true) : onDiscard}>
        Discard
      </Button>
      {asking && (
        <ConfirmDialog
          title="Discard your changes?"
          safe="Keep editing"
          risky="Discard for good"
          onClose={close}
          onConfirm={onDiscard}
        >
          The object has changed since you began, so the editor cannot bring them back.
        </ConfirmDialog>
      )}
    </>
  );
}

const askFirst = (event: BeforeUnloadEvent): void => event.preventDefault();

interface GuardProps {
  objectUrl: string;
  /** The draft is being stored or written. That finishes on any page, so only closing the tab has to ask. */
  isHeld: boolean;
}

/** Asks before a draft that is not stored is left behind. The tabs under `objectUrl` keep it. */
export function LeaveGuard({ objectUrl, isHeld }: GuardProps): ReactNode {
  useBeforeUnload(askFirst);
  const blocker = useBlocker(
    ({ nextLocation }) => !isHeld && !`${nextLocation.pathname}/`.includes(`${objectUrl}/`),
  );
  if (blocker.state !== 'blocked') return null;
  return (
    <ConfirmDialog
      title="Leave without applying?"
      safe="Keep editing"
      risky="Discard and leave"
      onClose={() => blocker.reset()}
      onConfirm={() => blocker.proceed()}
    >
      Your changes to this manifest are not in the cluster yet, and are not stored in this browser.
    </ConfirmDialog>
  );
}
