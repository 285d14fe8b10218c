import type { ReactNode } from 'react';
import type { Outcome } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import type { Tone } from '#web/ui/tone.ts';
import styles from './bulk.module.css';

const BADGES: Partial<Record<Outcome['status'], { label: string; tone: Tone }>> = {
  unchanged: { label: 'Already so', tone: 'neutral' },
  skipped: { label: 'Left out', tone: 'neutral' },
  moved: { label: 'Changed by someone else', tone: 'warn' },
  failed: { label: 'Not written', tone: 'bad' },
  unconfirmed: { label: 'Not confirmed', tone: 'bad' },
};

/** The shortest names that tell these objects apart. */
export function namesAmong(refs: ObjectRef[]): (ref: ObjectRef) => string {
  const differ = (key: 'kind' | 'namespace'): boolean => new Set(refs.map((ref) => ref[key])).size > 1;
  const [byKind, byNamespace] = [differ('kind'), differ('namespace')];
  return ({ kind, namespace, name }) =>
    `${byKind ? `${kind} ` : ''}${byNamespace && namespace ? `${namespace}/` : ''}${name}`;
}

export function OutcomeList({ children }: { children: ReactNode }): ReactNode {
  return (
    <ul className={styles.objects} aria-label="Objects">
      {children}
    </ul>
  );
}

interface Props {
  name: string;
  /** Absent while it is awaited. */
  outcome?: Outcome;
  /** The badge of an object that is done: "Paused". Absent in a preview. */
  done?: string;
  /** Lets the user leave the object out. */
  choice?: { checked: boolean; onChange: (checked: boolean) => void };
  children?: ReactNode;
}

/** One object of a selection: what would become of it, or what did. */
export function OutcomeRow({ name, outcome, done, choice, children }: Props): ReactNode {
  const isPreview = done === undefined;
  const { status, message, error, result, run, warnings = [] } = outcome ?? {};
  const badge = status === 'done' ? { label: done, tone: 'good' as const } : status && BADGES[status];
  const problems = error?.problems
    ?.map((each) => each.message)
    .filter((each) => !error.message.includes(each));
  const job = run && `${isPreview ? 'This makes' : 'Made'} the Job ${run.job.name}.`;
  const notes = [message, job, error?.message, ...(problems ?? []), isPreview && result?.restart];
  return (
    <li>
      <div className={styles.object}>
        {choice ? (
          <Checkbox {...choice}>
            <b>{name}</b>
          </Checkbox>
        ) : (
          <b>{name}</b>
        )}
        {badge && (
          <Badge tone={badge.tone}>{isPreview && status === 'failed' ? 'Refused' : badge.label}</Badge>
        )}
        {!outcome && <Badge>Waiting</Badge>}
      </div>
      {notes.map((note, index) => note && <p key={index}>{note}</p>)}
      {[...warnings, ...((result ?? run)?.warnings ?? [])].map((warning, index) => (
        <p key={index} className={styles.warning}>
          {warning}
        </p>
      ))}
      {children}
    </li>
  );
}
