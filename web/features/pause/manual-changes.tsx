import type { ReactNode } from 'react';
import type { IncomingChange, ManualChange, ResumePreview, Reverts } from '#core/api/pause.ts';
import { pathId, shortPath } from '#core/fields/path.ts';
import { type Fate, fateOf } from '#core/forecast/fate.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { Badge } from '#web/ui/badge.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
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
          <li key={`${describeRef(change.ref)} ${pathId(change.path)} ${change.manager}`}>
            <b>{describeRef(change.ref)}</b> <code>{shortPath(change.path)}</code>
            <Values {...change} />
            <p>{change.forecast.reason}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

const INCOMING = 'Also changed in Git';

function Incoming({ ref, path, op, live, source, from }: IncomingChange): ReactNode {
  if (path.length === 0) {
    return (
      <li>
        <b>{describeRef(ref)}</b>
        <p>{op === 'add' ? 'New, and will be created.' : 'No longer there, and may be deleted.'}</p>
      </li>
    );
  }
  return (
    <li>
      <b>{describeRef(ref)}</b> <code>{shortPath(path)}</code>
      <div className={styles.values}>
        <span className={styles.reach}>Now: </span>
        {live === undefined ? 'not set' : <code>{textOf(live)}</code>}
        <span className={styles.reach}> → becomes: </span>
        {source === undefined ? 'not set' : <code>{textOf(source)}</code>}
      </div>
      {from && <p>From {from}.</p>}
    </li>
  );
}

/** The manual changes that a resume exposes, grouped by what becomes of them, and what else it brings. */
export function ManualChanges({
  changes,
  recreates = [],
  incoming = [],
}: Partial<Reverts> & Pick<ResumePreview, 'changes' | 'incoming'>): ReactNode {
  const [first, more] = useFirst(incoming, 'changes', 20);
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
      {incoming.length > 0 && (
        <div className={styles.fate}>
          <Badge tone="neutral">{INCOMING}</Badge>
          <ul aria-label={INCOMING}>
            {first.map((change) => (
              <Incoming key={`${describeRef(change.ref)} ${pathId(change.path)}`} {...change} />
            ))}
          </ul>
          {more}
        </div>
      )}
    </>
  );
}
