import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { type Fold, foldLines } from '#core/bulk/fold.ts';
import { countOf } from '#core/words.ts';
import { ChangeCard } from '#web/shared/editing/change-card.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { LineDiff } from '#web/ui/value-diff.tsx';
import styles from './bulk.module.css';

interface Props {
  folds: Fold[];
  nameOf: (ref: ObjectRef) => string;
  /** The keys of the folds that may be taken from their owners. */
  taken: ReadonlySet<string>;
  onTake: (key: string, taken: boolean) => void;
}

/** The review's cards, each under the names of the objects that get its change. */
export function FoldedCards({ folds, nameOf, taken, onTake }: Props): ReactNode {
  const [first, more] = useFirst(folds, 'changes');
  return (
    <>
      {first.map(({ key, change, members, varies }) => (
        <div key={key} className={styles.fold}>
          <p className={styles.members}>
            <b>{countOf(members.length, 'object')}: </b>
            {members.map(({ ref }) => nameOf(ref)).join(', ')}
          </p>
          <ChangeCard
            change={change}
            values={varies ? <LineDiff lines={foldLines(members, nameOf)} /> : undefined}
            taken={taken.has(key)}
            outdated={false}
            onTake={(isTaken) => onTake(key, isTaken)}
          />
        </div>
      ))}
      {more}
    </>
  );
}
