import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '#core/api/edit.ts';
import { ownerNames } from '#core/blame/runs.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { fateOf } from '#core/forecast/fate.ts';
import { Button } from '#web/ui/button.tsx';
import { Tooltip } from '#web/ui/tooltip.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './card.module.css';
import { Card } from './card.tsx';
import { listOf } from '#core/words.ts';
import { VERDICTS } from './verdicts.ts';

interface Props {
  change: Change;
  /** In place of the change's own before and after. */
  values?: ReactNode;
  taken: boolean;
  /** Shows Keep as pressed. Only for a list in which a kept change still has its card. */
  kept?: boolean;
  /** The card is about an earlier text, so nothing can be decided on it. */
  outdated: boolean;
  onTake: (taken: boolean) => void;
  /** Absent where one change cannot be taken out of the rest. */
  onKeep?: () => void;
  onGoTo?: (path: FieldPath) => void;
}

export function ChangeCard({
  change,
  values,
  taken,
  kept,
  outdated,
  onTake,
  onKeep,
  onGoTo,
}: Props): ReactNode {
  const { path, op, before, after, note, forecast, takenFrom, returnsTo } = change;
  const owners = ownerNames(takenFrom);
  return (
    <Card path={path} onGoTo={onGoTo}>
      {op === 'reorder' && <p className={styles.muted}>The order changes.</p>}
      {values ?? <ValueDiff before={before} after={after} />}
      {note && <p>{note}</p>}
      {returnsTo && (
        <p>
          {returnsTo.length > 0
            ? `Goes back to ${listOf(ownerNames(returnsTo))}.`
            : 'Goes back to having no owner.'}
        </p>
      )}
      <p className={styles.forecast} data-verdict={fateOf(forecast)}>
        <strong>{VERDICTS[fateOf(forecast)].title}.</strong> {forecast.reason}
      </p>
      {owners.length > 0 && (
        <div className={styles.choices}>
          <Tooltip
            content={takenFrom.map(({ manager, operation }) => `${manager} (${operation})`).join(', ')}
          >
            <Button aria-pressed={taken} aria-disabled={outdated} onClick={() => onTake(!taken)}>
              {taken && <Check />}
              Take from {listOf(owners)}
            </Button>
          </Tooltip>
          {onKeep && (
            <Button aria-pressed={kept} aria-disabled={outdated} onClick={onKeep}>
              {kept && <Check />}
              Keep {owners.length === 1 ? `${listOf(owners)}’s` : 'their'}{' '}
              {op === 'reorder' ? 'order' : 'value'}
            </Button>
          )}
        </div>
      )}
    </Card>
  );
}
