import type { ReactNode } from 'react';
import type { Problem } from '#core/api/failure.ts';
import type { Draft, DraftEvent } from '#core/draft/draft.ts';
import { type FieldPath, fieldsPath } from '#core/fields/path.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { Button } from '#web/ui/button.tsx';
import { toastFailure } from '#web/ui/toast.tsx';
import styles from './card.module.css';
import { Card } from './card.tsx';
import { yamlWorker } from './yaml-worker.ts';

const QUESTIONS = {
  plain: 'Values under data are base64, and this is not. Store it as you typed it?',
  binary:
    'Is this the value itself? Values under data are base64, and this one decodes to binary, not to text.',
};

interface Props {
  problems: Problem[];
  draft: Pick<Draft, 'text'>;
  outdated: boolean;
  onAnswer: (event: DraftEvent, problem: Problem) => void;
  onGoTo?: (path: FieldPath) => void;
}

/** Asks what was meant by each value under a Secret's `data` that is not the base64 of a text. */
export function EncodingCards({ problems, draft, outdated, onAnswer, onGoTo }: Props): ReactNode {
  return problems.map((problem) => {
    const { pointer = '', encoding = 'plain' } = problem;
    const [, key = ''] = fromPointer(pointer);
    const answer = (meaning: 'text' | 'binary'): void =>
      void yamlWorker
        .takeValueAs(draft, key, meaning)
        .then((event) => onAnswer(event, problem), toastFailure);
    return (
      <Card key={key} path={fieldsPath('data', key)} onGoTo={onGoTo}>
        <p>{QUESTIONS[encoding]}</p>
        <div className={styles.choices}>
          <Button variant="primary" disabled={outdated} onClick={() => answer('text')}>
            Store as typed
          </Button>
          {encoding === 'binary' && (
            <Button disabled={outdated} onClick={() => answer('binary')}>
              It is base64 of binary
            </Button>
          )}
        </div>
      </Card>
    );
  });
}
