import type { ReactNode } from 'react';
import type { Failure, FailureCode } from '#core/api/failure.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import styles from './review-panel.module.css';

const TITLES: Partial<Record<FailureCode, string>> = {
  invalid: 'Not valid.',
  forbidden: 'Not allowed.',
  unavailable: 'Not checked.',
};

interface Props {
  failure: Failure;
  onRetry: () => unknown;
  onGoToLine?: (line: number) => void;
}

/** Why the draft could not be reviewed, with a way to each line at fault. */
export function Refusal({ failure, onRetry, onGoToLine }: Props): ReactNode {
  const { code, message, details } = failure;
  return (
    <Notice tone="bad" title={TITLES[code]}>
      {message}
      {details.problems?.map((problem, index) => {
        const { line } = problem;
        return (
          <p key={index} className={styles.problem}>
            {line !== undefined && onGoToLine && (
              <Button size="small" onClick={() => onGoToLine(line)}>
                Line {line}
              </Button>
            )}
            {!message.includes(problem.message) && problem.message}
          </p>
        );
      })}
      {code !== 'invalid' && (
        <p className={styles.problem}>
          <Button size="small" onClick={onRetry}>
            Check again
          </Button>
        </p>
      )}
    </Notice>
  );
}
