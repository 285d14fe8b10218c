import type { ReactNode } from 'react';
import type { ManualChange } from '#core/api/pause.ts';
import { shortPath } from '#core/fields/path.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { Badge } from '#web/ui/badge.tsx';
import styles from './pause.module.css';

/** An object's manual changes, grouped by what becomes of them after a resume. */
export function ManualChanges({ changes }: { changes: ManualChange[] }): ReactNode {
  return Object.entries(VERDICTS).map(([verdict, { title, tone }]) => {
    const group = changes.filter(({ forecast }) => forecast.verdict === verdict);
    if (group.length === 0) return null;
    return (
      <div key={verdict} className={styles.fate}>
        <Badge tone={tone}>{title}</Badge>
        <ul aria-label={title}>
          {group.map((change) => (
            <li key={`${change.pointer} ${change.manager}`}>
              <code>{shortPath(change.path)}</code>
              <p>{change.forecast.reason}</p>
            </li>
          ))}
        </ul>
      </div>
    );
  });
}
