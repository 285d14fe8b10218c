import type { ReactNode } from 'react';
import type { Outcome } from '#core/api/bulk.ts';
import type { Flip } from '#web/api/pause.ts';
import { pauseLabel, reachesFurther, resumeLabel } from '#web/shared/pausing/labels.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';

export interface Choice {
  harmAgreed?: boolean;
  withParent?: boolean;
}

/** The object is left out unless the user agrees to this. */
export const harmOf = (verb: Flip['verb'], { switches, sideEffects }: Outcome): string | undefined =>
  verb === 'pause' ? switches?.[0]?.harm : sideEffects?.join(' ');

interface Props {
  verb: Flip['verb'];
  preview: Outcome;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

/** What is to be done to one object of a selection, and what there is to decide. */
export function BulkPlan({ verb, preview, choice, onChoose }: Props): ReactNode {
  const { ref, switches = [] } = preview;
  const view = verb === 'pause' ? switches[0] : undefined;
  const harm = harmOf(verb, preview);
  const remedy = view?.threat?.remedy;
  return (
    <>
      <p>
        {view ? pauseLabel(view) : resumeLabel(switches)}.
        {view && reachesFurther(view) && ` Covers ${view.reach}.`}
      </p>
      <Warnings of={view?.threat && [view.threat.message]} />
      {harm && <Notice tone="bad">{harm}</Notice>}
      {harm && (
        <Checkbox
          checked={!!choice.harmAgreed}
          onChange={(harmAgreed) => onChoose({ ...choice, harmAgreed })}
        >
          {view ? 'Pause' : 'Resume'} {ref.name} anyway
        </Checkbox>
      )}
      {remedy && (
        <Checkbox
          checked={!!choice.withParent}
          onChange={(withParent) => onChoose({ ...choice, withParent })}
        >
          Also pause {remedy.subject}, which covers {remedy.reach}
        </Checkbox>
      )}
    </>
  );
}
