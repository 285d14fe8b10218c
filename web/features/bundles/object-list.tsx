import type { ReactNode } from 'react';
import type { BundleObject, BundleResult } from '#core/api/bundle.ts';
import type { Change } from '#core/api/edit.ts';
import { describeRef } from '#core/object/identity.ts';
import { Badge } from '#web/ui/badge.tsx';
import type { Tone } from '#web/ui/tone.ts';
import styles from './bundles.module.css';

const RESULTS: Record<BundleResult, { planned: string; tone: Tone }> = {
  created: { planned: 'create', tone: 'good' },
  configured: { planned: 'change', tone: 'draft' },
  unchanged: { planned: 'unchanged', tone: 'neutral' },
  recreated: { planned: 'recreate', tone: 'warn' },
  pruned: { planned: 'prune', tone: 'bad' },
  kept: { planned: 'kept', tone: 'warn' },
  unchecked: { planned: 'not checkable yet', tone: 'neutral' },
  skipped: { planned: 'skipped', tone: 'neutral' },
  failed: { planned: 'refused', tone: 'bad' },
};

interface Props {
  objects: BundleObject[];
  isPlan: boolean;
  renderChange?: (change: Change, object: BundleObject) => ReactNode;
}

function Standing({
  object: { state, result, changes },
  isPlan,
}: {
  object: BundleObject;
  isPlan: boolean;
}): ReactNode {
  if (state !== 'done' || !result) return <Badge>{state}</Badge>;
  if (result === 'failed' && changes) return <Badge tone="warn">conflict</Badge>;
  return <Badge tone={RESULTS[result].tone}>{isPlan ? RESULTS[result].planned : result}</Badge>;
}

export function ObjectList({ objects, isPlan, renderChange }: Props): ReactNode {
  return [...new Set(objects.map(({ stage }) => stage))].map((stage) => (
    <section key={stage} className={styles.stage} aria-label={stage}>
      <h3>{stage}</h3>
      <ul>
        {objects
          .filter((object) => object.stage === stage)
          .map((object) => (
            <li key={object.id} aria-label={describeRef(object)}>
              <div className={styles.object}>
                <span>
                  <span className={styles.quiet}>{object.kind}</span>{' '}
                  {object.namespace && `${object.namespace}/`}
                  {object.name}
                </span>
                <Standing object={object} isPlan={isPlan} />
              </div>
              {!(isPlan && object.changes) && <p className={styles.message}>{object.message}</p>}
              {object.notes?.map((note) => (
                <p key={note} className={styles.message}>
                  {note}
                </p>
              ))}
              {object.changes?.map((change) => renderChange?.(change, object))}
            </li>
          ))}
      </ul>
    </section>
  ));
}
