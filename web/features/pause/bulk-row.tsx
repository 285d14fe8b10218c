import type { ReactNode } from 'react';
import type { ResumePreview } from '#core/api/pause.ts';
import { revertsOf } from '#core/forecast/resumption.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import type { Tone } from '#web/ui/tone.ts';
import type { Step } from './bulk-plan.ts';
import { ManualChanges } from './manual-changes.tsx';
import styles from './pause.module.css';

export interface Choice {
  harmAgreed?: boolean;
  withParent?: boolean;
}

export interface Outcome {
  label: string;
  tone: Tone;
  notes: string[];
  /** Set if the write stopped to ask: the side effects that a second try agrees to. */
  accept?: string[];
  /** Set if a resume stopped to ask: the review that a second try agrees to. */
  review?: ResumePreview;
}

interface Props {
  /** "Pause" or "Resume". */
  action: string;
  step: Step;
  choice: Choice;
  outcome?: Outcome;
  locked: boolean;
  onChoose: (choice: Choice) => void;
}

export function BulkRow({ action, step, choice, outcome, locked, onChoose }: Props): ReactNode {
  const { ref, text, harm, remedy, warnings = [] } = step;
  return (
    <li>
      <div className={styles.object}>
        <b>{[ref.namespace, ref.name].filter(Boolean).join('/')}</b>
        {outcome && <Badge tone={outcome.tone}>{outcome.label}</Badge>}
      </div>
      {(outcome?.notes ?? [text]).map((note) => (
        <p key={note}>{note}</p>
      ))}
      {outcome?.review && <ManualChanges {...revertsOf(outcome.review)} />}
      {!locked && (
        <>
          <Warnings of={warnings} />
          {harm && <Notice tone="bad">{harm}</Notice>}
          {harm && (
            <Checkbox
              checked={!!choice.harmAgreed}
              onChange={(harmAgreed) => onChoose({ ...choice, harmAgreed })}
            >
              {action} {ref.name} anyway
            </Checkbox>
          )}
          {remedy && (
            <Checkbox
              checked={!!choice.withParent}
              onChange={(withParent) => onChoose({ ...choice, withParent })}
            >
              {remedy}
            </Checkbox>
          )}
        </>
      )}
    </li>
  );
}
