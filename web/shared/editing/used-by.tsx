import type { ReactNode } from 'react';
import { nameOf } from '#core/object/identity.ts';
import { refId } from '#core/related/reference.ts';
import type { Uptake } from '#core/related/uptake.ts';
import { listOf } from '#core/words.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice } from '#web/ui/notice.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { useFirst } from '#web/ui/use-first.tsx';
import card from './card.module.css';
import styles from './review-panel.module.css';
import type { User, Users } from './use-users.ts';

const BADGES: Record<Uptake['verdict'], [Tone, string]> = {
  breaks: ['bad', 'New Pods will fail'],
  restart: ['warn', 'Only after a restart'],
  delayed: ['neutral', 'After a delay'],
  'next-use': ['neutral', 'Next time'],
  unaffected: ['neutral', 'Not affected'],
};

function UserCard({ user, onTick }: { user: User; onTick: Users['tick'] }): ReactNode {
  const { ref, verdict, reason, ticked } = user;
  const [tone, label] = BADGES[verdict];
  return (
    <article className={card.card} aria-label={nameOf(ref)}>
      <p>
        <strong>{nameOf(ref)}</strong> <Badge tone={tone}>{label}</Badge>
      </p>
      <p className={card.muted}>
        {reason}
        {verdict === 'restart' && ticked === undefined && ` Kadastre cannot restart a ${ref.kind}.`}
      </p>
      {ticked !== undefined && (
        <Checkbox checked={ticked} onChange={(checked) => onTick(ref, checked)}>
          Restart {ref.name}
        </Checkbox>
      )}
    </article>
  );
}

/** Who uses a ConfigMap or Secret, and whether each will see the change. */
export function UsedBy({ users: { found, unread, error, tick } }: { users: Users }): ReactNode {
  const [shown, more] = useFirst(found ?? [], 'users', 8);
  return (
    <section className={styles.group} aria-label="Used by">
      <h3>Who sees this change</h3>
      {error && (
        <Notice tone="warn" title={found ? 'This may be out of date.' : 'Its users are not known.'}>
          {error.message}
        </Notice>
      )}
      {!found && !error && <output className={card.muted}>Looking for its users…</output>}
      {shown.map((user) => (
        <UserCard key={refId(user.ref)} user={user} onTick={tick} />
      ))}
      {more}
      {unread.length > 0 ? (
        <Notice tone="warn" title="There may be more users.">
          Not read in full: {listOf(unread.map(({ what }) => what))}.
        </Notice>
      ) : (
        found?.length === 0 && (
          <p className={card.muted}>
            No Pod or workload names it. A program or an operator may still read it from the API.
          </p>
        )
      )}
    </section>
  );
}
