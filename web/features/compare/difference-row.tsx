import type { ReactNode } from 'react';
import type { FieldDifference } from '#core/api/compare.ts';
import { describePath } from '#core/fields/path.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './compare.module.css';

interface Props {
  difference: FieldDifference;
  name: string;
  ticked: boolean;
  onTick: (ticked: boolean) => void;
}

function remarkOn({ live, other, reordered, bring }: FieldDifference, name: string): string | undefined {
  if (reordered) return 'in another order';
  if (other === undefined) return bring ? 'only here: bringing this across removes it' : 'only here';
  return live === undefined ? `only in ${name}` : undefined;
}

export function DifferenceRow({ difference, name, ticked, onTick }: Props): ReactNode {
  const { path, live, other, noise, bring, obstacle, setAt } = difference;
  const remark = remarkOn(difference, name);
  const isHidden = [live, other].every((value) => value === undefined || value === HIDDEN);
  return (
    <article className={styles.row} aria-label={describePath(path)}>
      <div className={styles.field}>
        <Checkbox checked={ticked && !!bring} disabled={!bring} onChange={onTick}>
          <code>{describePath(path)}</code>
        </Checkbox>
        {remark && <span className={styles.quiet}>{remark}</span>}
        {noise && <Badge tone="neutral">{noise}</Badge>}
      </div>
      <div className={styles.values}>
        {isHidden ? (
          <p>{remark ? 'The value stays hidden.' : 'The values differ, and stay hidden.'}</p>
        ) : (
          <ValueDiff before={live} after={other} />
        )}
        {setAt && <code className={styles.quiet}>{setAt}</code>}
        {obstacle && <p className={styles.quiet}>{obstacle}</p>}
      </div>
    </article>
  );
}
