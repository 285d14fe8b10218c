import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { CaughtUp } from './caught-up.tsx';
import { Chain } from './chain.tsx';
import { WaitEnded } from './landing.tsx';
import { PauseLine } from './pause-line.tsx';
import styles from './reconciler-line.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view?: ObjectView;
}

const hasAnEdit = ({ fields }: ObjectView): boolean =>
  fields.some(({ owners }) => owners.some(({ manager }) => manager === EDIT_MANAGER));

/** Who reconciles the object, and each pause that concerns it. */
export function ReconcilerLine({ view, ...subject }: Props): ReactNode {
  const query = useReconcilers(subject.context, subject.objectRef);
  const { data } = query;
  const error = useLastError(query);
  if (!data) {
    return (
      <p className={styles.lines}>
        {error ? `Its reconcilers are unknown. ${error.message}` : 'Looking for reconcilers…'}
      </p>
    );
  }
  const { reconcilers, switches, warnings } = data;
  return (
    <section className={styles.lines} aria-label="Reconcilers">
      <Chain {...subject} reconcilers={reconcilers} />
      {switches.map((each) => (
        <PauseLine key={each.id} {...subject} view={each} />
      ))}
      <WaitEnded {...subject} switches={switches} />
      {reconcilers.length > 0 && view && hasAnEdit(view) && <CaughtUp {...subject} />}
      {warnings.map((warning) => (
        <p key={warning} className={styles.warning}>
          {warning}
        </p>
      ))}
    </section>
  );
}
