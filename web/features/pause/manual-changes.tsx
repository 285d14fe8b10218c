import type { ReactNode } from 'react';
import type { ManualChange, Reverts } from '#core/api/pause.ts';
import { shortPath } from '#core/fields/path.ts';
import { type Fate, fateOf } from '#core/forecast/fate.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { Badge } from '#web/ui/badge.tsx';
import styles from './pause.module.css';

/** What still holds after this resume does so by another pause. */
const FATES = { ...VERDICTS, holds: { ...VERDICTS.holds, title: 'Held by another pause' } };

const textOf = (value: Json): string => (typeof value === 'string' && value ? value : stringifyJson(value));

function Values({ live, source }: ManualChange): ReactNode {
  return (
    <div className={styles.values}>
      <span className={styles.reach}>Now: </span>
      {live === undefined ? 'deleted' : <code>{textOf(live)}</code>}
      {source !== undefined && (
        <>
          <span className={styles.reach}> → goes back to: </span>
          <code>{textOf(source)}</code>
        </>
      )}
    </div>
  );
}

function Group({ fate, changes }: { fate: Fate; changes: ManualChange[] }): ReactNode {
  const { title, tone } = FATES[fate];
  if (changes.length === 0) return null;
  return (
    <div className={styles.fate}>
      <Badge tone={tone}>{title}</Badge>
      <ul aria-label={title}>
        {changes.map((change) => (
          <li key={`${describeRef(change.ref)} ${change.pointer} ${change.manager}`}>
            <b>{describeRef(change.ref)}</b> <code>{shortPath(change.path)}</code>
            <Values {...change} />
            <p>{change.forecast.reason}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The manual changes that a resume exposes, grouped by what becomes of them. */
export function ManualChanges({
  changes,
  recreates = [],
}: Partial<Reverts> & Pick<Reverts, 'changes'>): ReactNode {
  return (
    <>
      {(Object.keys(FATES) as Fate[]).map((fate) => (
        <Group key={fate} fate={fate} changes={changes.filter(({ forecast }) => fateOf(forecast) === fate)} />
      ))}
      {recreates.length > 0 && (
        <div className={styles.fate}>
          <Badge tone="warn">Missing, and will be created</Badge>
          <ul aria-label="Missing, and will be created">
            {recreates.map(describeRef).map((name) => (
              <li key={name}>
                <b>{name}</b>
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
