import { type ReactNode, useId, useState } from 'react';
import type { Outcome } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { isConflict } from '#core/api/edit.ts';
import { foldChanges } from '#core/bulk/fold.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { FoldedCards } from './folded-cards.tsx';
import { namesAmong, OutcomeList, OutcomeRow } from './outcome-row.tsx';
import { usePauseOffer } from './pause-offer.tsx';
import type { Agreed } from './send-bulk.ts';
import type { Outcomes, Preview } from './use-bulk.ts';

interface Props {
  context: string;
  title: string;
  refs: ObjectRef[];
  preview: Preview;
  /** Of the runs before this review. */
  earlier: Outcomes;
  onApply: (agreed: Map<string, Agreed>, stopOnFailure: boolean) => void;
  onRetry: () => void;
  onClose: () => void;
}

function useToggles(): [ReadonlySet<string>, (key: string, isOn: boolean) => void] {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  return [
    keys,
    (key, isOn) => setKeys(new Set(isOn ? [...keys, key] : [...keys].filter((each) => each !== key))),
  ];
}

/** What a change would do to each object, who loses what, whether it will last, and the way to apply it. */
export function ReviewStep({
  context,
  title,
  refs,
  preview,
  earlier,
  onApply,
  onRetry,
  onClose,
}: Props): ReactNode {
  const [leftOut, leaveOut] = useToggles();
  const [taken, take] = useToggles();
  const [stopOnFailure, setStopOnFailure] = useState(false);
  const statusId = useId();
  const { data, error, checked } = preview;
  const nameOf = namesAmong(refs);
  const all = refs.flatMap((ref) => data?.outcomes.get(describeRef(ref)) ?? []);
  const wanted = all.filter(({ ref, status }) => status === 'previewed' && !leftOut.has(describeRef(ref)));
  const folds = foldChanges(wanted);
  const undecided = folds.filter((fold) => isConflict(fold.change) && !taken.has(fold.key)).length;
  const offer = usePauseOffer(wanted);
  /** What stopped an object's pause the last time. It is shown again, so applying agrees to it. */
  const sideEffects = (ref: ObjectRef): string[] => earlier.get(describeRef(ref))?.error?.sideEffects ?? [];

  function apply(pausing: boolean): void {
    const agreedFor = ({ ref, uid, result, run }: Outcome): Agreed => {
      const pause = pausing ? offer?.requestFor(describeRef(ref)) : undefined;
      return {
        ...(uid && { uid }),
        reviewed: (result ?? run)?.digest,
        take: result?.changes.filter(isConflict).map(({ id }) => id),
        pause: pause && { ...pause, accept: sideEffects(ref) },
      };
    };
    onApply(new Map(wanted.map((each) => [describeRef(each.ref), agreedFor(each)])), stopOnFailure);
  }

  const objects = countOf(wanted.length, 'object');
  // Rights differ from object to object, so a refusal is that object's preview.
  const button = {
    context,
    needs: [],
    disabled: wanted.length === 0 || undecided > 0,
    'aria-describedby': statusId,
  };
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        {...button}
        variant={offer ? 'default' : 'primary'}
        action={`Apply to ${objects}`}
        onWrite={() => apply(false)}
      >
        {offer ? 'Apply without pausing' : `Apply${wanted.length > 0 ? ` to ${objects}` : ''}`}
      </WriteButton>
      {offer && (
        <WriteButton
          {...button}
          variant={offer.isHarmful ? 'danger' : 'primary'}
          action={`Pause ${offer.subject}. Apply to ${objects}`}
          onWrite={() => apply(true)}
        >
          Pause, then apply
        </WriteButton>
      )}
    </>
  );
  const restarting = wanted.filter(({ result }) => result?.restart).length;
  const rest = all.filter(({ status }) => status !== 'previewed').length;
  return (
    <WriteDialog context={context} title={title} actions={actions} onClose={onClose}>
      {error && (
        <Notice
          tone="bad"
          title="Not checked."
          action={
            <Button size="small" onClick={onRetry}>
              Check again
            </Button>
          }
        >
          {error.message}
        </Notice>
      )}
      {!data && !error && <LoadingState label={`Checking with ${context}… ${checked} of ${refs.length}`} />}
      {data && (
        <>
          <output id={statusId}>
            Checked by {context}. Nothing is written yet.
            {rest > 0 &&
              ` ${rest} of ${countOf(refs.length, 'object')} will be left as ${rest === 1 ? 'it is' : 'they are'}.`}
            {undecided > 0 && (
              <b> Decide {countOf(undecided, 'conflict')} first: take, or untick the objects.</b>
            )}
          </output>
          {restarting > 0 && (
            <Notice>
              This may restart the Pods of {countOf(restarting, 'object')}. The list below says how.
            </Notice>
          )}
          <FoldedCards folds={folds} nameOf={nameOf} taken={taken} onTake={take} />
          {offer?.form}
          {wanted.length > 1 && (
            <Checkbox checked={stopOnFailure} onChange={setStopOnFailure}>
              One at a time, and stop at the first failure
            </Checkbox>
          )}
          <OutcomeList>
            {all.map((outcome) => {
              const { ref, status } = outcome;
              const key = describeRef(ref);
              const choice = {
                checked: !leftOut.has(key),
                onChange: (isIn: boolean) => leaveOut(key, !isIn),
              };
              return (
                <OutcomeRow
                  key={key}
                  name={nameOf(ref)}
                  outcome={outcome}
                  choice={status === 'previewed' ? choice : undefined}
                >
                  <Warnings of={sideEffects(ref)} />
                </OutcomeRow>
              );
            })}
          </OutcomeList>
        </>
      )}
    </WriteDialog>
  );
}
