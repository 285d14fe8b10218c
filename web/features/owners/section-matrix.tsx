import { type ReactNode, useMemo } from 'react';
import type { Owner } from '#core/api/common.ts';
import type { OwnedField } from '#core/api/object.ts';
import { ownerId } from '#core/fields/entries.ts';
import { describePath, pathId } from '#core/fields/path.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { sectionsOf } from '#core/owners/sections.ts';
import type { TreeFilter } from '#core/owners/tree.ts';
import { colourOf } from '#web/ui/owner-colour.ts';
import { OwnerName } from './owner-name.tsx';
import styles from './section-matrix.module.css';

interface Props {
  fields: OwnedField[];
  owners: Owner[];
  selected?: string;
  onSelect: (filter: TreeFilter) => void;
}

export function SectionMatrix({ fields, owners, selected, onSelect }: Props): ReactNode {
  const sections = useMemo(() => sectionsOf(fields), [fields]);
  return (
    <div className={styles.frame}>
      <table className={styles.matrix} aria-label="Fields held in each section">
        <thead>
          <tr>
            <th scope="col">Fields held</th>
            {sections.map(({ path, rest }) => (
              <th scope="col" key={pathId(path)} title={describePath(path)}>
                <small>{(rest || path.length > 1) && describePath(path.slice(0, 1))}</small>
                {rest ? 'the rest' : describePath(path.slice(-1))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {owners.map((owner) => {
            const id = ownerId(owner);
            const color = colourOf(describeOwner(owner).name);
            return (
              <tr key={id}>
                <th scope="row">
                  <button
                    type="button"
                    aria-pressed={id === selected}
                    onClick={() => onSelect({ owner: id === selected ? undefined : id, search: '' })}
                  >
                    <OwnerName owner={owner} />
                    <small>{owner.subresource ?? owner.operation}</small>
                  </button>
                </th>
                {sections.map(({ path, total, held }) => {
                  const count = held.get(id);
                  return (
                    <td key={pathId(path)}>
                      {count && (
                        <button
                          type="button"
                          aria-label={`${rawName(owner)} holds ${count} of ${total} in ${describePath(path)}`}
                          onClick={() => onSelect({ owner: id, search: describePath(path) })}
                        >
                          <span
                            className={styles.share}
                            style={{ color, width: `${(100 * count) / total}%` }}
                          />
                          {count.toLocaleString('en')}
                        </button>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
