/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A virtualised CSS grid, to which table layout does not apply. */
import { memo, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { Row } from '#core/api/socket.ts';
import { OWNERS, type ViewColumn } from '#core/list/columns.ts';
import { isAbsent } from '#core/list/sort-key.ts';
import { Badge } from '#web/ui/badge.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import styles from './list-grid.module.css';
import type { Selection } from './use-selection.ts';

/** Words that the cluster prints for an object in trouble. */
const TROUBLE = /^(Init:)?(\w*BackOff|Err\w*|\w*Error|Failed|OOMKilled|Evicted|NotReady|Lost|Warning)$/;

interface ListRowProps {
  id: string;
  index: number;
  row: Row;
  columns: ViewColumn[];
  url: string;
  atCursor: boolean;
  selected: boolean;
  onSelect: Selection['set'];
  now: number;
}

function classOf(column: ViewColumn, text: string): string | undefined {
  if (TROUBLE.test(text)) return styles.trouble;
  return column.ticks || column.id === 'namespace' || column === OWNERS || isAbsent(text)
    ? styles.quiet
    : undefined;
}

export const ListRow = memo(function ListRow(props: ListRowProps): ReactNode {
  const { id, index, row, columns, url, atCursor, selected, onSelect, now } = props;
  return (
    <div
      id={id}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={selected}
      data-cursor={atCursor || undefined}
      data-health={row.health?.state}
      className={styles.row}
      style={{ top: `calc(${index} * var(--row-height))` }}
    >
      <div role="rowheader" className={styles.name}>
        <input
          type="checkbox"
          aria-label="Select"
          tabIndex={-1}
          checked={selected}
          onChange={() => onSelect([row], !selected)}
        />
        <Link to={url} tabIndex={-1} title={row.name}>
          {row.name}
        </Link>
        {row.health && <HealthBadge health={row.health} />}
        {row.paused && <Badge tone="warn">Paused</Badge>}
        {row.deleting && !row.health && <Badge tone="warn">Deleting</Badge>}
      </div>
      {columns.slice(1).map((column) => {
        const text = column.text(row, now);
        return (
          <div key={column.id} role="gridcell" className={classOf(column, text)}>
            <span title={text}>{text}</span>
          </div>
        );
      })}
    </div>
  );
});
