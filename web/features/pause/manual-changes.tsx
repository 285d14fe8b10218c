import type { ReactNode } from 'react';
import type { Forecast } from '#core/api/edit.ts';
import type { ManualChange } from '#core/api/pause.ts';
import { type FieldPath, shortPath } from '#core/fields/path.ts';
import { Badge } from '#web/ui/badge.tsx';
import type { Tone } from '#web/ui/tone.ts';
import styles from './pause.module.css';

const FATES: { verdict: Forecast['verdict']; title: string; tone: Tone }[] = [
  { verdict: 'reverted', title: 'Will be reverted', tone: 'warn' },
  { verdict: 'blocks', title: 'Will block the next apply', tone: 'bad' },
  { verdict: 'unknown', title: 'May be reverted', tone: 'neutral' },
  { verdict: 'stays', title: 'Will stay', tone: 'good' },
];

export const fieldName = ({ path }: { path: FieldPath }): string => shortPath(path);

/** An object's manual changes, grouped by what becomes of them after a resume. */
export function ManualChanges({ changes }: { changes: ManualChange[] }): ReactNode {
  return FATES.map(({ verdict, title, tone }) => {
    const group = changes.filter(({ forecast }) => forecast.verdict === verdict);
    if (group.length === 0) return null;
    return (
      <div key={verdict} className={styles.fate}>
        <Badge tone={tone}>{title}</Badge>
        <ul aria-label={title}>
          {group.map((change) => (
            <li key={`${change.pointer} ${change.manager}`}>
              <code>{fieldName(change)}</code>
              <p>{change.forecast.reason}</p>
            </li>
          ))}
        </ul>
      </div>
    );
  });
}
