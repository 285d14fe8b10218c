import { type ReactNode, useState } from 'react';
import type { BulkEvent, Outcome, Selected } from '#core/api/bulk.ts';
import { tally } from '#core/bulk/tally.ts';
import { revertsOf } from '#core/forecast/resumption.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import { stream } from '#web/api/call.ts';
import type { Flip } from '#web/api/pause.ts';
import { namesAmong, OutcomeList, OutcomeRow } from '#web/shared/bulk/outcome-row.tsx';
import { RunProgress } from '#web/shared/bulk/run-progress.tsx';
import { useBulkPreview, useBulkWrite } from '#web/shared/bulk/use-bulk.ts';
import { type Terms, TermsFields } from '#web/shared/pausing/terms.tsx';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { BulkPlan, type Choice, harmOf } from './bulk-plan.tsx';
import { ManualChanges } from './manual-changes.tsx';

const WORDS = { pause: { action: 'Pause', done: 'Paused' }, resume: { action: 'Resume', done: 'Resumed' } };

export interface Bulk {
  verb: Flip['verb'];
  refs: Selected[];
}

type Props = Bulk & { context: string; onClose: () => void };

const objects = (count: number): string => countOf(count, 'object');

/** The write stopped to ask about side effects, or about more risks than were shown. */
const asks = (outcome?: Outcome): boolean => !!(outcome?.error?.sideEffects ?? outcome?.error?.resumption);

/** Says what will be done to each object, has the server do it, and gives each one's result. */
export function BulkDialog({ context, verb, refs, onClose }: Props): ReactNode {
  const { action, done } = WORDS[verb];
  const [terms, setTerms] = useState<Terms>({});
  const [choices, setChoices] = useState<ReadonlyMap<string, Choice>>(new Map());
  /** Every refusal that the user has answered with "anyway". A second one must not take back the first yes. */
  const [answered, setAnswered] = useState<Outcome[]>([]);
  const write = useBulkWrite(context, `${verb} the selection`, done);
  const isIdle = !write.isPending && write.outcomes.size === 0;
  const { data, error, checked } = useBulkPreview(
    (signal) => stream(context, `POST /objects/${verb}`, { body: { objects: refs, dryRun: true }, signal }),
    { enabled: isIdle },
  );
  const previewOf = (ref: Selected): Outcome =>
    data?.outcomes.get(describeRef(ref)) ?? { ref, status: 'skipped' };
  const choiceOf = (ref: Selected): Choice => choices.get(describeRef(ref)) ?? {};
  const wanted = refs.filter((ref) => {
    const preview = previewOf(ref);
    return preview.status === 'previewed' && (!harmOf(verb, preview) || choiceOf(ref).harmAgreed);
  });
  function resultOf(ref: Selected): Outcome | undefined {
    if (wanted.includes(ref)) return write.outcomes.get(describeRef(ref));
    const preview = previewOf(ref);
    return preview.status === 'previewed'
      ? { ref, status: 'skipped', message: harmOf(verb, preview) }
      : preview;
  }
  const asking = wanted.filter((ref) => asks(resultOf(ref)));

  function send(id: string, round: Selected[], refusals: Outcome[]): AsyncIterable<BulkEvent> {
    const acceptOf = (ref: Selected): string[] => [
      ...(previewOf(ref).sideEffects ?? []),
      ...refusals
        .filter((each) => describeRef(each.ref) === describeRef(ref))
        .flatMap((each) => each.error?.sideEffects ?? []),
    ];
    if (verb === 'resume') {
      const more = refusals.flatMap((each) => each.error?.resumption?.risks ?? []);
      const reviewed = data?.resumption && [...data.resumption.risks, ...more];
      const body = { id, reviewed, objects: round.map((ref) => ({ ...ref, accept: acceptOf(ref) })) };
      return stream(context, 'POST /objects/resume', { body });
    }
    const pauses = round.map((ref) => {
      const [view] = previewOf(ref).switches ?? [];
      const { withParent } = choiceOf(ref);
      const pause = { ...terms, switch: view?.id, confirm: !!view?.harm, accept: acceptOf(ref), withParent };
      return { ...ref, pause };
    });
    return stream(context, 'POST /objects/pause', { body: { id, objects: pauses } });
  }
  function start(round: Selected[]): void {
    const refusals = [...answered, ...round.flatMap((ref) => resultOf(ref) ?? [])];
    setAnswered(refusals);
    write.start({ objects: round, send: (id) => send(id, round, refusals) });
  }

  const isOver = !isIdle && !write.isPending;
  const round = isOver ? asking : wanted;
  const actions = (
    <>
      <Button aria-disabled={write.isPending} onClick={onClose}>
        {isOver ? 'Close' : 'Cancel'}
      </Button>
      {(!isOver || asking.length > 0) && (
        <WriteButton
          // So that a key held on the first button does not also agree to what stopped it.
          key={String(isOver)}
          context={context}
          // Rights differ from object to object, so a refusal is that object's result.
          needs={[]}
          variant={isOver ? 'danger' : 'primary'}
          disabled={round.length === 0}
          busy={write.isPending}
          action={`${action} ${objects(round.length)}`}
          onWrite={() => start(round)}
        >
          {action} {data && objects(round.length)}
          {isOver && ' anyway'}
        </WriteButton>
      )}
    </>
  );
  const nameOf = namesAmong(refs);
  const failure = error ?? write.error;
  return (
    <WriteDialog
      context={context}
      title={`${action} the selection`}
      actions={actions}
      onClose={() => write.isPending || onClose()}
    >
      {verb === 'pause' && isIdle && <TermsFields terms={terms} onChange={setTerms} />}
      {failure && <Notice tone="bad">{failure.message}</Notice>}
      {!isIdle && (
        <RunProgress write={write}>
          {tally(
            done,
            refs.flatMap((ref) => resultOf(ref) ?? []),
            refs.length,
          )}
        </RunProgress>
      )}
      {isIdle && data?.resumption && <ManualChanges {...data.resumption} />}
      <Warnings of={isIdle ? (data?.resumption ?? data)?.warnings : write.warnings} />
      {!data && !error && <LoadingState label={`Reading ${objects(refs.length)}… ${checked} so far`} />}
      {data && (
        <OutcomeList>
          {refs.map((ref) => {
            const key = describeRef(ref);
            const outcome = isIdle ? previewOf(ref) : resultOf(ref);
            const again = outcome?.error?.resumption;
            return (
              <OutcomeRow key={key} name={nameOf(ref)} outcome={outcome} done={isIdle ? undefined : done}>
                {outcome?.status === 'previewed' && (
                  <BulkPlan
                    verb={verb}
                    preview={outcome}
                    choice={choiceOf(ref)}
                    onChoose={(choice) => setChoices(new Map(choices).set(key, choice))}
                  />
                )}
                {again && <ManualChanges {...revertsOf(again)} />}
                <Warnings of={again?.warnings} />
              </OutcomeRow>
            );
          })}
        </OutcomeList>
      )}
    </WriteDialog>
  );
}
