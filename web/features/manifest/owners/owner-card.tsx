import type { ReactNode } from 'react';
import type { Fight } from '#core/api/timeline.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { describeHeld } from '#core/blame/runs.ts';
import { describePath } from '#core/fields/path.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeFight } from '#core/timeline/alert-words.ts';
import { Time } from '#web/ui/time.tsx';
import styles from '../gutter/card.module.css';
import { colourOf } from '#web/ui/owner-colour.ts';

function remark({ kind, owners, changed, whole, elsewhere }: LineMark): string | undefined {
  if (elsewhere) {
    const held = elsewhere.map(describeHeld).join(' ');
    return `No owner at this API version, but it may have one at another. ${held}`;
  }
  if (changed)
    return owners.length > 0
      ? 'Your change, not yet applied. The field belongs to:'
      : 'Your change, not yet applied.';
  if (kind === 'identity') return 'This names the object, and has no owner.';
  if (kind === 'unowned') return 'No owner. Usually a default that the cluster filled in.';
  if (kind === 'structure') return 'The fields inside are owned one by one.';
  if (kind === 'blank') return 'There is no field on this line.';
  return whole && `The whole ${whole} is owned as one field.`;
}

interface Props {
  mark: LineMark;
  fight?: Fight;
  children?: ReactNode;
}

/** All that is known about who owns one line. */
export function OwnerCard({ mark, fight, children }: Props): ReactNode {
  const note = remark(mark);
  return (
    <div className={styles.card}>
      {mark.path.length > 0 && <code>{describePath(mark.path)}</code>}
      {fight && <p>{describeFight(fight)}.</p>}
      {note && <p>{note}</p>}
      {mark.owners.map((owner, index) => {
        const { name, about } = describeOwner(owner);
        return (
          <section key={index} style={{ borderColor: colourOf(name) }}>
            <strong style={{ color: colourOf(name) }}>{name}</strong>
            <p>{about}</p>
            <dl>
              <dt>Manager</dt>
              <dd>
                <code>{owner.manager}</code>
              </dd>
              <dt>Operation</dt>
              <dd>{owner.operation}</dd>
              {owner.subresource && (
                <>
                  <dt>Subresource</dt>
                  <dd>{owner.subresource}</dd>
                </>
              )}
              {owner.time && (
                <>
                  <dt>Last write</dt>
                  <dd>
                    <Time value={owner.time} /> · {owner.time}
                  </dd>
                </>
              )}
            </dl>
          </section>
        );
      })}
      {children}
    </div>
  );
}
