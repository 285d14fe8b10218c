import { ClipboardCopy, Download, ExternalLink } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { CommitPreview, Delivery } from '#core/api/commit.ts';
import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { useContextInfo } from '#web/api/session.ts';
import { ExpiryNeeds } from '#web/shared/pausing/terms.tsx';
import { useConfirmation } from '#web/shared/rights/use-confirmation.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Input, TextArea } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { saveFile } from '#web/ui/save-file.ts';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import styles from './commit.module.css';
import { MergeButton } from './merge-button.tsx';
import { type Fix, isProposal } from './open-commit.tsx';
import type { Committing, Terms } from './use-commit.ts';

/** What was typed for a fix, so that closing the panel does not lose it. */
const typedFor = new Map<string, Terms>();

/** The terms of the push: the user's, over the suggested ones. */
export function useTerms(
  fix: Fix,
  { preview, isChosen, push }: Committing,
): [Terms, (change: Terms) => void] {
  const key = JSON.stringify(fix.objects) + fix.context;
  const [typed, setTyped] = useState(typedFor.get(key));
  if (push.data) typedFor.delete(key);
  function change(terms: Terms): void {
    typedFor.set(key, { ...typed, ...terms });
    setTyped(typedFor.get(key));
  }
  // Each is undefined where it is no choice.
  const untilLanded = preview?.paused && !isProposal(fix) ? (typed?.untilLanded ?? true) : undefined;
  const hasRest = preview?.changes.some((change) => change.manual && !isChosen(change));
  const removeRest = untilLanded && hasRest ? !!typed?.removeRest : undefined;
  return [{ ...preview?.suggested, ...typed, untilLanded, removeRest }, change];
}

/** Why the edit cannot be pushed now. */
function obstacle(
  preview: CommitPreview,
  { current, error, request, wider }: Committing,
  terms: Terms,
): string | undefined {
  if (!current) return error ? 'Settle the problem above first.' : 'Waiting for the proof.';
  if (preview.cannotPush) return preview.cannotPush;
  if (preview.unplaced.length > 0) return 'Untick what has no place in the source, to push the rest.';
  if (preview.proof === 'none') return 'Tick a change to commit.';
  if (preview.proof === 'wider' && !request.shared && !wider) return 'Allow the other changes above first.';
  return terms.message?.trim() && terms.branch?.trim() ? undefined : 'Give a message and a branch.';
}

interface Props {
  context: string;
  preview: CommitPreview;
  committing: Committing;
  terms: Terms;
  onChange: (change: Terms) => void;
}

/** The message, the branch and the end of the pause, with the push and the download. */
export function PushForm({ context, preview, committing, terms, onChange }: Props): ReactNode {
  const { push, current } = committing;
  const { message, branch, untilLanded, removeRest } = terms;
  const { confirm, dialog } = useConfirmation(context);
  const reason = obstacle(preview, committing, terms);
  const reasonId = useId();
  const branchId = useId();
  const send = (): void => push.mutate({ ...terms, branch: branch?.trim() });
  const toPause = untilLanded ? 'Let the pause end once this is merged' : 'Name the branch in the pause';
  const diff = preview.files.map((file) => file.diff).join('');
  return (
    <>
      {!preview.cannotPush && (
        <fieldset className={styles.terms} disabled={push.isPending}>
          <TextArea
            aria-label="Commit message"
            rows={3}
            value={message}
            onChange={({ target }) => onChange({ message: target.value })}
          />
          <label className={styles.branch} htmlFor={branchId}>
            Branch
            <Input
              id={branchId}
              value={branch}
              onChange={({ target }) => onChange({ branch: target.value })}
            />
          </label>
          {untilLanded !== undefined && (
            <Checkbox checked={untilLanded} onChange={(checked) => onChange({ untilLanded: checked })}>
              Resume once this is merged.{' '}
              <span className={styles.quiet}>
                <ExpiryNeeds />
              </span>
            </Checkbox>
          )}
          {removeRest !== undefined && (
            <Checkbox checked={removeRest} onChange={(checked) => onChange({ removeRest: checked })}>
              Remove the unticked changes then.{' '}
              <span className={styles.quiet}>Otherwise the pause stays if a resume would revert one.</span>
            </Checkbox>
          )}
        </fieldset>
      )}
      {push.error && (
        <Notice tone={isFailure(push.error, 'stale') ? 'warn' : 'bad'}>{push.error.message}</Notice>
      )}
      <p id={reasonId} className={styles.quiet}>
        {reason}
      </p>
      <div className={styles.buttons}>
        <Button
          variant="primary"
          busy={push.isPending}
          aria-disabled={reason !== undefined}
          aria-describedby={reasonId}
          // Only the pause's record is written to the cluster.
          onClick={() => (untilLanded === undefined ? send() : confirm(toPause, send))}
        >
          Push, for a pull request
        </Button>
        <Button disabled={!current || !diff} onClick={() => saveFile('fix.diff', diff, 'text/x-diff')}>
          <Download />
          Download the diff
        </Button>
      </div>
      {dialog}
    </>
  );
}

/** For a Helm release with no repository. */
export function TakeValues({ values }: { values?: JsonObject }): ReactNode {
  const text = values ? writeYaml(values) : '';
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    toast('Copied the values.');
  };
  return (
    <>
      <Button variant="primary" disabled={!text} onClick={() => void copy().catch(toastFailure)}>
        <ClipboardCopy />
        Copy the values
      </Button>
      <Button disabled={!text} onClick={() => saveFile('fix.values.yaml', text, 'application/yaml')}>
        <Download />
        Download the values
      </Button>
    </>
  );
}

export function Pushed({
  context,
  delivery,
  terms,
}: Pick<Props, 'context' | 'terms'> & { delivery: Delivery }): ReactNode {
  const { branch, commit, base, url, untilLanded, paused, changes } = delivery;
  const { sandbox } = useContextInfo(context);
  const leavesSome = !terms.removeRest && changes.some(({ manual, chosen }) => manual && !chosen);
  return (
    <>
      <Notice tone="good" title="Pushed.">
        The commit <code>{commit.slice(0, 7)}</code> is on the branch <code>{branch}</code>.
        {base && ` It takes effect once it is merged into ${base.branch}.`}
      </Notice>
      {untilLanded && (
        <p>
          The pause ends by itself{' '}
          {base ? 'after the merge' : 'once the reconciler follows a revision with this fix'}.{' '}
          {leavesSome && 'It stays if a resume would revert what you left out. '}
          <ExpiryNeeds />
        </p>
      )}
      {paused && !untilLanded && <p>The merge does not end the pause. Resume it afterwards.</p>}
      {url && (
        <Button asChild variant="primary">
          <a href={url} target="_blank" rel="noreferrer">
            <ExternalLink />
            Open the pull request
          </a>
        </Button>
      )}
      {sandbox && !url && <MergeButton branch={branch} />}
    </>
  );
}
