import { type ReactNode, useState } from 'react';
import type { Repair } from '#core/api/ownership.ts';
import { NO_OWNER, ownerNames } from '#core/blame/runs.ts';
import { describePath, pathId } from '#core/fields/path.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import styles from './repair.module.css';

const PAGE = 200;

export function RepairPreview({ repair: { fields, warnings } }: { repair: Repair }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <table className={styles.fields} aria-label="Preview">
        <thead>
          <tr>
            <th>
              {fields.length.toLocaleString('en')} {fields.length === 1 ? 'field' : 'fields'}. No value
              changes.
            </th>
            <th>Owners afterwards</th>
          </tr>
        </thead>
        <tbody>
          {fields.slice(0, shown).map(({ path, pointer, owners }) => (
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
      {fields.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>}
    </>
  );
}
