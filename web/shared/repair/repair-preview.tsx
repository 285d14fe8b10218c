import type { ReactNode } from 'react';
import type { Repair } from '#core/api/ownership.ts';
import { NO_OWNER, ownerNames } from '#core/blame/runs.ts';
import { describePath, pathId } from '#core/fields/path.ts';
import { countOf } from '#core/words.ts';
import { Warnings } from '#web/ui/notice.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './repair.module.css';

export function RepairPreview({ repair: { fields, warnings, sideEffects } }: { repair: Repair }): ReactNode {
  const [shown, more] = useFirst(fields, 'fields', 200);
  return (
    <>
      <Warnings of={sideEffects} />
      <Warnings of={warnings} />
      <table className={styles.fields} aria-label="Preview">
        <thead>
          <tr>
            <th>
              {countOf(fields.length, 'field')}.{!sideEffects && ' No value changes.'}
            </th>
            <th>Owners afterwards</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ path, pointer, owners }) => (
            <tr key={pathId(path)}>
              <td>
                <code>{describePath(path)}</code>
                {pointer === undefined && ' (not in the object)'}
              </td>
              <td>{ownerNames(owners).join(', ') || NO_OWNER}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
