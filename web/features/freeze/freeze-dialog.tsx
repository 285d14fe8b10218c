import { type ReactNode, useState } from 'react';
import { isFailure } from '#core/api/failure.ts';
import type { FreezePlan, FreezeStep } from '#core/api/freeze.ts';
import { describePart, describeReach, NOT_PEOPLE, shortfallOf, STEP_STATES } from '#core/freeze/words.ts';
import { describeRef } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { type FreezeScope, useFreezePlan, useRefreshFreeze } from '#web/api/freeze.ts';
import { type Terms, TermsFields } from '#web/shared/pausing/terms.tsx';
import { sideEffectsOf, useSideEffects } from '#web/shared/pausing/use-side-effects.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './freeze.module.css';

const hasFailed = ({ steps }: FreezePlan): boolean => steps.some(({ error }) => error);

export function FreezeDialog({ onClose, ...scope }: FreezeScope & { onClose: () => void }): ReactNode {
  const { context, namespace } = scope;
  const planned = useFreezePlan(scope);
  const refresh = useRefreshFreeze(scope);
  const [terms, setTerms] = useState<Terms>({});
  const { shown, learnFrom } = useSideEffects();
  async function send(approved: string): Promise<FreezePlan> {
    const body = { ...terms, approved, accept: shown };
    const sent = call(context, 'POST /freeze', { query: { namespace }, body }).finally(refresh);
    await learnFrom(sent).catch(async (failure: unknown) => {
      if (isFailure(failure, 'stale')) await planned.refetch();
    });
    return sent;
  }
  const { mutate, isPending, error, data } = useWrite({
    action: `freeze ${namespace} in ${context}`,
    send,
    announce(result) {
      const shortfall = shortfallOf(result, namespace);
      const isFrozen = !shortfall && result.freeze !== undefined;
      toast(
        [isFrozen ? `Froze ${namespace}.` : shortfall, ...result.warnings].join(' ').trim(),
        isFrozen ? 'good' : 'warn',
      );
    },
    onSuccess: (result) => hasFailed(result) || onClose(),
    showsFailure: () => true,
  });

  const plan = data ?? planned.data;
  const canFreeze = !!plan && (!!plan.freeze || plan.steps.some(({ state }) => state !== 'manual'));
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {canFreeze && (
        <WriteButton
          context={context}
          needs={[]}
          variant="primary"
          busy={isPending}
          action={`Freeze ${namespace}`}
          onWrite={() => mutate(plan.fingerprint)}
        >
          {shown.length > 0 ? 'Freeze anyway' : plan.freeze?.missing ? 'Finish the freeze' : 'Freeze'}
        </WriteButton>
      )}
    </>
  );
  return (
    <WriteDialog context={context} title={`Freeze ${namespace}`} actions={actions} onClose={onClose}>
      <div className={styles.form}>
        <p>{NOT_PEOPLE}</p>
        {planned.error && <FailureState error={planned.error} onRetry={() => void planned.refetch()} />}
        {planned.isPending && <LoadingState label={`Finding what reconciles ${namespace}…`} />}
        {plan && <Plan plan={plan} namespace={namespace} />}
        {canFreeze && <TermsFields terms={terms} onChange={setTerms} />}
        {plan?.freeze && <p>The freeze keeps its reason and its end, unless you give new ones.</p>}
        <Warnings of={shown} />
        {error && !sideEffectsOf(error) && <Notice tone="bad">{error.message}</Notice>}
      </div>
    </WriteDialog>
  );
}

function Plan({ plan, namespace }: { plan: FreezePlan; namespace: string }): ReactNode {
  const { steps, unpausable, unread } = plan;
  const shortfall = shortfallOf(plan, namespace);
  return (
    <>
      <ul className={styles.list} aria-label="Plan">
        {steps.map((step) => (
          <Step key={describeRef(step.on)} step={step} namespace={namespace} />
        ))}
        {unpausable.map(({ ref, why }) => (
          <li key={describeRef(ref)}>
            <strong>{describeRef(ref)}</strong> <Badge tone="warn">cannot be paused</Badge>
            <p>{why}</p>
          </li>
        ))}
      </ul>
      <Warnings of={plan.warnings} />
      {shortfall && (
        <Notice tone="warn" title={shortfall}>
          {unread.length > 0 && `Could not read ${listOf(unread.map(({ what }) => what))}.`}
        </Notice>
      )}
    </>
  );
}

function Step({ step, namespace }: { step: FreezeStep; namespace: string }): ReactNode {
  const { on, state, error } = step;
  const reach = describeReach(step, namespace);
  return (
    <li>
      <strong>{describeRef(on)}</strong>{' '}
      <Badge tone={error ? 'bad' : 'neutral'}>{error ? 'not paused' : STEP_STATES[state]}</Badge>
      <p>{error ?? describePart(step, namespace)}</p>
      {reach && <p className={styles.reach}>{reach}</p>}
    </li>
  );
}
