import { clsx } from 'clsx';
import { CircleCheck, CircleDashed, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepState } from '#core/bootstrap/steps.ts';
import tones from '#web/ui/tone.module.css';
import styles from './bootstrap.module.css';

const MARKS = {
  pass: { Icon: CircleCheck, tone: tones.good, label: 'Pass' },
  warn: { Icon: TriangleAlert, tone: tones.warn, label: 'Warn' },
  fail: { Icon: CircleX, tone: tones.bad, label: 'Fail' },
  waiting: { Icon: CircleDashed, tone: tones.neutral, label: 'Waiting' },
};

export function Mark({ state, worded }: { state: StepState; worded?: boolean }): ReactNode {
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
