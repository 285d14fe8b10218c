import { useQuery } from '@tanstack/react-query';
import pMap from 'p-map';
import { type ReactNode, useId, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf, listOf } from '#core/words.ts';
import { type Flip, resumptionOf, sendFlip } from '#web/api/pause.ts';
import { sideEffectsOf } from '#web/shared/pausing/use-side-effects.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import { planStep, reviewSteps, type Step } from './bulk-plan.ts';
import { BulkRow, type Choice, type Outcome } from './bulk-row.tsx';
import { ManualChanges } from './manual-changes.tsx';
import styles from './pause.module.css';
import { type Terms, TermsFields } from '#web/shared/pausing/terms.tsx';

/** Fewer than a browser's six connections, so that the page stays responsive. */
const concurrency = 4;

const WORDS = { pause: { action: 'Pause', done: 'Paused' }, resume: { action: 'Resume', done: 'Resumed' } };

export interface Bulk {
  verb: Flip['verb'];
  refs: ObjectRef[];
}

const objects = (count: number): string => countOf(count, 'object');

/** Says what will be done to each object, does it, and gives each one's result. */
export function BulkDialog({
  context,
  verb,
  refs,
  onClose,
}: Bulk & { context: string; onClose: () => void }): ReactNode {
  const { action, done } = WORDS[verb];
  const [terms, setTerms] = useState<Terms>({});
  const [choices, setChoices] = useState<ReadonlyMap<Step, Choice>>(new Map());
  const [outcomes, setOutcomes] = useState<ReadonlyMap<Step, Outcome>>(new Map());
  const plan = (ref: ObjectRef): Promise<Step> =>
    planStep(context, verb, ref).catch(({ message }: Error) => ({ ref, text: message }));
  const { data } = useQuery({
    queryKey: ['bulk', useId()],
    async queryFn({ signal }) {
      const planned = await pMap(refs, plan, { concurrency, signal });
      return { steps: planned, review: await reviewSteps(context, planned) };
    },
    // What was agreed to must be what is done.
    staleTime: Infinity,
    gcTime: 0,
  });
  const { steps, review } = data ?? {};
  const isWanted = (step: Step): boolean => !!step.flip && (!step.harm || !!choices.get(step)?.harmAgreed);
  const wanted = steps?.filter(isWanted) ?? [];

  async function outcomeOf(step: Step): Promise<Outcome> {
    if (!step.flip || !isWanted(step))
      return { label: 'Left out', tone: 'neutral', notes: [step.harm ?? step.text] };
    const accept = outcomes.get(step)?.accept ?? step.flip.accept ?? [];
    const asked = outcomes.get(step)?.review;
    const reviewed = review?.risks && [...review.risks, ...(asked?.risks ?? [])];
    try {
      const flip = { ...step.flip, ...terms, accept, reviewed, withParent: choices.get(step)?.withParent };
      return { label: done, tone: 'good', notes: (await sendFlip(context, step.ref, flip)).warnings };
    } catch (error) {
      const again = resumptionOf(error);
      if (again) {
        const notes = ['The cluster changed, and more is at risk than was shown.', ...again.warnings];
        return { label: 'Not resumed', tone: 'warn', notes, accept, review: again };
      }
      const effects = sideEffectsOf(error);
      if (effects)
        return {
          label: `Not ${done.toLowerCase()}`,
          tone: 'warn',
          notes: effects,
          accept: [...accept, ...effects],
          review: asked,
        };
      return { label: 'Failed', tone: 'bad', notes: [(error as Error).message] };
    }
  }
  async function carryOut(step: Step): Promise<Outcome & { ref: ObjectRef }> {
    const outcome = await outcomeOf(step);
    setOutcomes((earlier) => new Map(earlier).set(step, outcome));
    return { ...outcome, ref: step.ref };
  }
  const { mutate, status, isPending } = useWrite({
    action: `${verb} the selection in ${context}`,
    // Resumes go in turn, so that the one which ends a shared pause knows that it does.
    send: (round: Step[]) => pMap(round, carryOut, { concurrency: review ? 1 : concurrency }),
    announce(all, away) {
      if (!away) return;
      const failed = all
        .filter(({ tone }) => tone === 'bad' || tone === 'warn')
        .map(({ ref }) => describeRef(ref));
      const count = all.filter(({ label }) => label === done).length;
      const summary = `${done} ${count} of ${objects(all.length)} in ${context}.`;
      if (failed.length > 0) toast(`${summary} Not ${done.toLowerCase()}: ${listOf(failed)}.`, 'bad');
      else toast(summary);
    },
  });
  const [isIdle, isSuccess] = [status === 'idle', status === 'success'];
  const succeeded = [...outcomes.values()].filter(({ label }) => label === done).length;
  const asking = steps?.filter((step) => outcomes.get(step)?.accept) ?? [];

  const actions = (
    <>
      <Button aria-disabled={isPending} onClick={onClose}>
        {isSuccess ? 'Close' : 'Cancel'}
      </Button>
      {!isSuccess && (
        <WriteButton
          context={context}
          // Rights differ from object to object, so a refusal is that object's result.
          needs={[]}
          variant="primary"
          disabled={wanted.length === 0}
          busy={isPending}
          action={`${action} ${objects(wanted.length)}`}
          onWrite={() => mutate(steps ?? [])}
        >
          {action} {steps && objects(wanted.length)}
        </WriteButton>
      )}
      {isSuccess && asking.length > 0 && (
        <WriteButton
          context={context}
          needs={[]}
          variant="danger"
          action={`${action} ${objects(asking.length)}`}
          onWrite={() => mutate(asking)}
        >
          {action} {objects(asking.length)} anyway
        </WriteButton>
      )}
    </>
  );
  return (
    <WriteDialog
      context={context}
      title={`${action} the selection`}
      actions={actions}
      onClose={() => isPending || onClose()}
    >
      {verb === 'pause' && isIdle && <TermsFields terms={terms} onChange={setTerms} />}
      {!isIdle && (
        <output>
          {done} {succeeded} of {objects(refs.length)}.
        </output>
      )}
      {review && isIdle && (
        <>
          <ManualChanges {...review} />
          <Warnings of={review.warnings} />
        </>
      )}
      {!steps && <LoadingState label={`Reading ${objects(refs.length)}…`} />}
      <ul className={styles.objects}>
        {steps?.map((step) => (
          <BulkRow
            key={describeRef(step.ref)}
            action={action}
            step={step}
            choice={choices.get(step) ?? {}}
            outcome={outcomes.get(step)}
            locked={!isIdle}
            onChoose={(choice) => setChoices(new Map(choices).set(step, choice))}
          />
        ))}
      </ul>
    </WriteDialog>
  );
}
