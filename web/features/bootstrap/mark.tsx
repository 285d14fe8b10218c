import { clsx } from 'clsx';
import { CircleCheck, CircleDashed, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check } from '#core/api/bootstrap.ts';
import { firstFailure } from '#core/bootstrap/findings.ts';
import tones from '#web/ui/tone.module.css';
import styles from './bootstrap.module.css';

const MARKS = {
  pass: { Icon: CircleCheck, tone: tones.good, label: 'Pass' },
  warn: { Icon: TriangleAlert, tone: tones.warn, label: 'Warn' },
  fail: { Icon: CircleX, tone: tones.bad, label: 'Fail' },
  waiting: { Icon: CircleDashed, tone: tones.neutral, label: 'Waiting' },
};

type State = keyof typeof MARKS;

/** A step that fails after the stuck one is only waiting for it. */
export const stateOfStep = (step: Check, steps: Check[]): State =>
  step.result === 'fail' && step !== firstFailure(steps) ? 'waiting' : step.result;

export function Mark({ state, worded }: { state: State; worded?: boolean }): ReactNode {
  const { Icon, tone, label } = MARKS[state];
  return (
    <span
      className={clsx(styles.mark, tone)}
      {...(!worded && { role: 'img', 'aria-label': label, title: label })}
    >
      <Icon />
      {worded && label}
    </span>
  );
}
