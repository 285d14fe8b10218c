import type { ReactNode } from 'react';
import type { Change } from '#core/api/edit.ts';
import { type Draft, isReplaced } from '#core/draft/draft.ts';
import type { Choice } from '#core/draft/rewrite-draft.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import { yamlWorker } from './yaml-worker.ts';
import { ChangeCard } from './change-card.tsx';
import { EncodingCards } from './encoding-cards.tsx';
import { OverlapCards } from './overlap-cards.tsx';
import { Refusal } from './refusal.tsx';
import styles from './review-panel.module.css';
import type { Editing } from './use-editing.ts';

interface Props {
  editing: Editing;
  onGoToLine?: (line: number) => void;
}

function report(work: Promise<void>): void {
  work.catch(toastFailure);
}

/** Takes the editor to a field's line, if there is an editor. */
export function goToField(
  { text, base }: Draft,
  onGoToLine: Props['onGoToLine'],
): ((path: FieldPath) => void) | undefined {
  return onGoToLine && ((path) => report(yamlWorker.lineOf(text, base.shape, path).then(onGoToLine)));
}

/** The cluster's answer: the changes, or what stands in their way. */
export function Findings({ editing: { draft, review, dispatch, write }, onGoToLine }: Props): ReactNode {
  const { result, current } = review;
  // The check runs again as our own write lands, and a rollback then finds its revision renumbered.
  const failure = write.isPending ? undefined : review.failure;

  async function keep(change: Change): Promise<void> {
    const text = await yamlWorker.textWithout(draft, change);
    if (text === draft.text)
      toast('The cluster makes this change because of another. Take that one out.', 'warn');
    dispatch({ type: 'withdrawn', id: change.id });
    dispatch({ type: 'rewritten', from: draft.text, text });
  }

  async function rebase(choices: Choice[]): Promise<void> {
    const text = await yamlWorker.textOnLive(draft, choices);
    dispatch({ type: 'rebased', from: draft.text, text, onto: draft.live });
  }

  const goTo = goToField(draft, onGoToLine);
  const overlaps = failure?.details.overlaps ?? [];
  if (isReplaced(draft) || (failure?.code === 'stale' && overlaps.length === 0)) {
    return (
      <Notice tone="warn" title={isReplaced(draft) ? 'This object was replaced.' : undefined}>
        {isReplaced(draft)
          ? `It was deleted, and another has its name.${onGoToLine ? ' Your text is kept.' : ''}`
          : failure?.message}
        <p className={styles.problem}>
          <Button size="small" onClick={() => report(rebase([]))}>
            Review against the current object
          </Button>
        </p>
      </Notice>
    );
  }
  if (overlaps.length > 0) {
    return (
      <>
        <Notice tone="warn" title="Changed while you were editing.">
          Choose which value stands.
        </Notice>
        <OverlapCards
          overlaps={overlaps}
          outdated={!current}
          onResolve={(choices) => report(rebase(choices))}
          onGoTo={goTo}
        />
      </>
    );
  }
  const doubts = failure?.details.problems?.filter(({ encoding }) => encoding) ?? [];
  if (doubts.length > 0)
    return (
      <EncodingCards
        problems={doubts}
        draft={draft}
        outdated={!current}
        onAnswer={(event) => dispatch(event)}
        onGoTo={goTo}
      />
    );
  if (failure) return <Refusal failure={failure} onRetry={review.checkNow} onGoToLine={onGoToLine} />;
  return (
    <>
      {result?.restart && <Notice>{result.restart}</Notice>}
      <Warnings of={result?.warnings} />
      {result?.changes.map((change) => (
        <ChangeCard
          key={change.id}
          change={change}
          taken={draft.approved.includes(change.id)}
          outdated={!current}
          onTake={(taken) => dispatch({ type: taken ? 'approved' : 'withdrawn', id: change.id })}
          onKeep={draft.change ? undefined : () => report(keep(change))}
          onGoTo={goTo}
        />
      ))}
    </>
  );
}
