import { type ReactNode, useId, useState } from 'react';
import type { Right } from '#core/api/access.ts';
import type { Proposal } from '#core/api/commit.ts';
import type { EditResult } from '#core/api/edit.ts';
import { isFailure } from '#core/api/failure.ts';
import { type Draft, editRequest, isReplaced, undecided } from '#core/draft/draft.ts';
import { describeRef } from '#core/object/identity.ts';
import { usePermission } from '#web/api/permission.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { PauseThenApply } from '#web/shared/pausing/pause-then-apply.tsx';
import { ReasonField, type Terms } from '#web/shared/pausing/terms.tsx';
import { leavesDoubt } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { CopyPatchButton } from './copy-patch-button.tsx';
import { Findings } from './findings.tsx';
import styles from './review-panel.module.css';
import type { Sent } from './use-apply.ts';
import type { Editing } from './use-editing.ts';
import type { Review } from './use-review.ts';
import { useUsers } from './use-users.ts';
import { UsedBy } from './used-by.tsx';
import { countOf } from '#core/words.ts';

const METHODS: Record<EditResult['method'], string> = {
  apply: 'This will be a server-side apply.',
  patch: 'This will be a patch: server-side apply cannot make this change.',
  none: 'The object would stay as it is.',
};

interface Props {
  editing: Editing;
  /** Warnings of the caller's own, above the cluster's. */
  warnings?: string[];
  /** Given by an editor, in which the draft is a text that the user typed. */
  onGoToLine?: (line: number) => void;
  /** The button that gives the draft up. */
  children: ReactNode;
}

/** Why the draft cannot be written now. */
function obstacle({ draft, deleted, review }: Editing): string | undefined {
  if (deleted || isReplaced(draft)) return 'The object that you edited is gone.';
  if (!review.current) return 'Waiting for the check.';
  if (!review.result) return 'Settle the problem above first.';
  if (review.result.method === 'none') return METHODS.none;
  const open = undecided(draft, review.result.changes).length;
  const choices = draft.change ? 'take or cancel' : 'take or keep';
  return open > 0 ? `Decide ${countOf(open, 'conflict')} first: ${choices}.` : undefined;
}

function title({ result }: Review): string {
  if (!result) return 'Review';
  return result.changes.length === 0 ? 'No changes' : `Review ${countOf(result.changes.length, 'change')}`;
}

function progress({ context, review: { current, result }, write }: Editing): string | undefined {
  if (write.isPending) return `Writing to ${context}…`;
  if (!current) return `Checking with ${context}…`;
  return result && !write.error ? `Checked by ${context}. Nothing is written yet.` : undefined;
}

function proposalOf(edited: Draft): Proposal {
  const { base, draft } = editRequest(edited);
  return edited.change ?? { base, draft };
}

/** If a pause was asked for, the server's message is shown, since it says whether that pause still stands. */
function WriteFailure({ error, paused }: { error: Error; paused: boolean }): ReactNode {
  if (isFailure(error, 'conflict') && !paused) {
    return (
      <Notice tone="warn" title="Nothing was written.">
        A field has a new owner since the review. Decide, then apply again.
      </Notice>
    );
  }
  const refused = paused ? 'The edit was not written.' : 'Nothing was written.';
  return (
    <Notice tone="bad" title={leavesDoubt(error) ? 'The write was not confirmed.' : refused}>
      {error.message}
    </Notice>
  );
}

/** The one review: what a draft would change, who loses what, whether it will last, and the way to apply it. */
export function ReviewPanel({ editing, warnings, onGoToLine, children }: Props): ReactNode {
  const { context, objectRef, draft, deleted, review, write } = editing;
  const unwritten = onGoToLine ? 'Your text is kept.' : '';
  const needs: Right[] = [{ ...objectRef, verb: 'patch' }];
  const { refusal, denial } = usePermission(context, needs);
  const hindrance = refusal ?? obstacle(editing);
  const hindranceId = useId();
  const changes = review.result?.changes ?? [];
  // A restart leaves nothing that belongs in Git.
  const isRestart = !!draft.change && 'restart' in draft.change;
  const users = useUsers(context, objectRef, changes);
  const restarts = users?.restarts.length ? users.restarts : undefined;
  const restartWords = restarts && `restart ${countOf(restarts.length, 'workload')}…`;
  // Ticked, as each workload's own box is. It only leads to another review.
  const [thenRestart, setThenRestart] = useState(true);
  const [terms, setTerms] = useState<Terms>({});
  // A pause brings its own reason, which its dialog may have changed.
  const apply = (more?: Pick<Sent, 'pause' | 'restarts'>): void =>
    write.mutate({ draft, reason: more?.pause ? undefined : terms.reason, ...more });
  const { state: sourceState, valuesOnly } = useSourceStatus(context, objectRef).data ?? {};
  const canPropose = sourceState === 'readable' && !deleted && !isReplaced(draft) && !isRestart;
  const button = {
    context,
    needs,
    action: `Apply ${countOf(changes.length, 'change')} to ${describeRef(objectRef)}`,
    disabled: hindrance !== undefined,
    busy: write.isPending,
    'aria-describedby': hindranceId,
  };
  return (
    <>
      <header className={styles.header}>
        <h2>{deleted ? 'Nothing to apply to' : title(review)}</h2>
        <output>{(!deleted && !denial && progress(editing)) || unwritten}</output>
      </header>
      <div className={styles.findings} aria-busy={!review.current}>
        {denial && (
          <Notice title="You can read this object, but not change it.">
            The cluster checks an edit only for those who may make it, so there is no review.
            {canPropose &&
              ` You can still ${valuesOnly ? 'get your change as Helm values' : 'propose your change in Git'}.`}
            {!canPropose && !draft.change && (
              <>
                {' '}
                You can still copy your change for someone who may.
                <p className={styles.problem}>
                  <CopyPatchButton objectRef={objectRef} revision={draft} />
                </p>
              </>
            )}
          </Notice>
        )}
        {!deleted && !denial && (
          <>
            <Warnings of={warnings} />
            <Findings editing={editing} onGoToLine={onGoToLine} />
            {users && <UsedBy users={users} />}
          </>
        )}
      </div>
      <footer className={styles.footer}>
        {write.error && write.variables.draft.text === draft.text && (
          <WriteFailure error={write.error} paused={!!write.variables.pause} />
        )}
        <p id={hindranceId}>{hindrance ?? METHODS[review.result?.method ?? 'none']}</p>
        <PauseThenApply
          objectRef={objectRef}
          changes={changes}
          button={button}
          terms={terms}
          onTerms={setTerms}
          options={
            restarts && (
              <Checkbox checked={thenRestart} onChange={setThenRestart}>
                Apply and {restartWords}
              </Checkbox>
            )
          }
          onApply={(pause) => apply({ pause, restarts: thenRestart ? restarts : undefined })}
        >
          {!refusal && <ReasonField terms={terms} onChange={setTerms} />}
          <WriteButton {...button} variant="primary" onWrite={() => apply()}>
            Apply to {context}
          </WriteButton>
          {restarts && (
            <WriteButton {...button} onWrite={() => apply({ restarts })}>
              Apply and {restartWords}
            </WriteButton>
          )}
        </PauseThenApply>
        {canPropose && (
          <CommitButton
            variant={refusal ? 'primary' : 'default'}
            disabled={write.isPending}
            fix={{ context, valuesOnly, objects: [{ ref: objectRef, proposal: proposalOf(draft) }] }}
          />
        )}
        {children}
      </footer>
    </>
  );
}
