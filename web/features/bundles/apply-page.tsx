import { type ReactNode, useState } from 'react';
import { useBlocker } from 'react-router';
import type { BundleObject, BundlePlan } from '#core/api/bundle.ts';
import { type Change, isConflict } from '#core/api/edit.ts';
import { isFailure } from '#core/api/failure.ts';
import { planOf } from '#core/bundle/plan.ts';
import { countOf } from '#core/words.ts';
import { stream } from '#web/api/call.ts';
import { useContextInfo } from '#web/api/session.ts';
import { ChangeCard } from '#web/shared/editing/change-card.tsx';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { SidePanel, SidePanelLayout } from '#web/ui/side-panel.tsx';
import styles from './bundles.module.css';
import { FilePane, type Place } from './file-pane.tsx';
import { ObjectList } from './object-list.tsx';
import { OptionsForm } from './options-form.tsx';
import { TargetNotice } from './target-notice.tsx';
import { hasText, useBundleDraft, type BundleDraft } from './use-bundle-draft.ts';
import { type RunState, useRun } from './use-run.ts';

interface Request {
  draft: BundleDraft;
  namespace: string;
  dryRun: boolean;
  plan?: BundlePlan;
}

type Decisions = ReadonlyMap<string, 'take' | 'keep' | undefined>;

/** Why the plan cannot be applied. */
function obstacle({ input, progress, error }: RunState<Request>, decisions: Decisions): string | undefined {
  const { waitForCluster, forceConflicts } = input.draft.options;
  // A cluster that is not up yet can give no plan.
  if (error)
    return waitForCluster && isFailure(error, 'unavailable') ? undefined : 'Settle the problem above first.';
  if (progress.done?.obstacle) return 'The plan is incomplete.';
  const objects = [...progress.objects.values()];
  if (objects.some(({ result, changes }) => result === 'failed' && !changes))
    return 'The cluster refuses some objects. Mend those first.';
  const open = objects
    .flatMap(({ changes = [] }) => changes)
    .filter((change) => isConflict(change) && !decisions.get(change.id));
  return open.length > 0 && !forceConflicts
    ? `Decide ${countOf(open.length, 'conflict')} first: take or keep.`
    : undefined;
}

function StopGuard(): ReactNode {
  const blocker = useBlocker(true);
  if (blocker.state !== 'blocked') return null;
  return (
    <ConfirmDialog
      title="Leave while applying?"
      safe="Stay"
      risky="Stop and leave"
      onClose={() => blocker.reset()}
      onConfirm={() => blocker.proceed()}
    >
      Leaving this page stops the run. Running it again finishes the job.
    </ConfirmDialog>
  );
}

export function ApplyPage({
  context,
  namespace: chosen,
}: {
  context: string;
  namespace?: string;
}): ReactNode {
  const fallback = useContextInfo(context).namespace;
  const namespace = chosen ?? fallback;
  const [draft, change] = useBundleDraft(context);
  const [shown, setShown] = useState<Place>();
  const [decisions, setDecisions] = useState<Decisions>(new Map());
  const decided = (how: string): string[] => [...decisions].flatMap(([id, each]) => (each === how ? id : []));
  const { run, start, stop } = useRun(({ draft: { files, options }, ...rest }: Request, signal) => {
    const choices = rest.dryRun ? {} : { take: decided('take'), keep: decided('keep') };
    return stream(context, 'POST /bundle/apply', {
      body: { ...options, ...rest, ...choices, files: files.map(({ name, text }) => ({ name, text })) },
      signal,
    });
  });

  const isCurrent = run?.input.draft === draft && run.input.namespace === namespace;
  const isPlan = run?.input.dryRun ?? true;
  const canApply = run && isCurrent && isPlan && !run.running;
  const reason = canApply ? obstacle(run, decisions) : undefined;
  const { done, waitingFor = [] } = run?.progress ?? {};
  const objects = [...(run?.progress.objects.values() ?? [])];
  const settled = objects.filter(({ state }) => state === 'done').length;

  const renderChange = (each: Change, { source }: BundleObject): ReactNode => (
    <ChangeCard
      key={each.id}
      change={each}
      taken={decisions.get(each.id) === 'take' || !!draft.options.forceConflicts}
      kept={decisions.get(each.id) === 'keep'}
      outdated={!canApply || !!draft.options.forceConflicts}
      onTake={(taken) => setDecisions(new Map(decisions).set(each.id, taken ? 'take' : undefined))}
      onKeep={() => setDecisions(new Map(decisions).set(each.id, 'keep'))}
      onGoTo={() => setShown(source && { ...source })}
    />
  );

  function plan(): void {
    setDecisions(new Map());
    start({ draft, namespace, dryRun: true });
  }

  return (
    <SidePanelLayout>
      <PageHeader title="Apply manifests">
        <p className={styles.about}>
          In stages, by server-side apply. An object that names no namespace goes into{' '}
          <strong>{namespace}</strong>.
        </p>
      </PageHeader>
      <FilePane
        context={context}
        files={draft.files}
        shown={shown}
        problems={isCurrent && isFailure(run.error) ? run.error.details.problems : undefined}
        onChange={(files) => change({ files })}
        onShow={setShown}
      />
      {run?.running && !isPlan && <StopGuard />}
      <SidePanel label="Plan">
        <div className={styles.panel}>
          <OptionsForm options={draft.options} onChange={(options) => change({ options })} />
          {run && (
            <h2>{isPlan ? `Plan for ${context}` : `${run.running ? 'Applying' : 'Result'} in ${context}`}</h2>
          )}
          {run?.error && (
            <Notice tone="bad" className={styles.lines}>
              {run.error.message}
            </Notice>
          )}
          {waitingFor.length > 0 && run?.running && (
            <Notice title="Waiting for">{waitingFor.join('; ')}</Notice>
          )}
          {done && (!isPlan || done.obstacle) && (
            <Notice tone={done.ok ? 'good' : 'bad'}>{isPlan ? done.obstacle : done.message}</Notice>
          )}
          {run && done && isPlan && <TargetNotice progress={run.progress} namespace={run.input.namespace} />}
          {run && (
            <ObjectList
              objects={objects}
              onGoTo={(source) => setShown({ ...source })}
              isPlan={isPlan}
              renderChange={renderChange}
            />
          )}
        </div>
        <footer className={styles.footer} tabIndex={-1}>
          {run?.running && (
            <progress
              aria-label="Objects done"
              value={objects.length > 0 ? settled : undefined}
              max={objects.length || 1}
            />
          )}
          <p className={styles.quiet}>
            {reason ??
              (run &&
                isPlan &&
                (isCurrent
                  ? 'Nothing is written yet.'
                  : 'This plan is of an earlier text, namespace or options.'))}
          </p>
          {canApply && (
            <WriteButton
              variant="primary"
              context={context}
              needs={[]}
              action="Apply these manifests"
              disabled={reason !== undefined}
              onWrite={() => start({ draft, namespace, dryRun: false, plan: planOf(objects) })}
            >
              Apply to {context}
            </WriteButton>
          )}
          {run?.running ? (
            <Button onClick={stop}>Stop</Button>
          ) : (
            <Button variant={canApply ? 'default' : 'primary'} disabled={!hasText(draft)} onClick={plan}>
              {run ? 'Plan again' : 'Plan'}
            </Button>
          )}
        </footer>
      </SidePanel>
    </SidePanelLayout>
  );
}
