import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useId,
  useMemo,
  useState,
} from 'react';
import { useNavigate } from 'react-router';
import type { Row } from '#core/api/socket.ts';
import type { ViewColumn } from '#core/list/columns.ts';
import { useNow } from '#web/ui/use-now.ts';
import styles from './list-grid.module.css';
import { ListRow } from './list-row.tsx';
import { useScrollMemory } from './use-scroll-memory.ts';
import type { Selection } from './use-selection.ts';

/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A virtualised CSS grid, to which table layout does not apply. */

const ROW_HEIGHT = 34;

interface ListGridProps {
  ref: RefObject<HTMLDivElement | null>;
  label: string;
  columns: ViewColumn[];
  rows: Row[];
  /** Before the filter, so that typing does not move the columns. */
  allRows: readonly Row[];
  sort: { id?: string; descending: boolean };
  onSort: (id: string) => void;
  urlOf: (row: Row) => string;
  selection: Selection;
}

function rowsMovedBy(key: string, page: number): number | undefined {
  const moves = {
    ArrowDown: 1,
    j: 1,
    ArrowUp: -1,
    k: -1,
    PageDown: page,
    PageUp: -page,
    End: Infinity,
    Home: -Infinity,
  };
  return new Map(Object.entries(moves)).get(key);
}

const SAMPLE_SIZE = 200;
const CHECKBOX = 3;
/** Room for a row's health, in a list that has any. */
const BADGE = 12;
const WIDEST = 64;
/** Room for a cell's padding, and for the arrow in a heading. */
const MARGIN = 4;

/**
 * A `grid-template-columns` that fits a sample of the rows, and its least width in characters. It cannot be left to the browser, which sees
 * only the rows on screen and would shift the columns while they scroll.
 */
function columnWidths(
  columns: readonly ViewColumn[],
  rows: readonly Row[],
): { tracks: string; least: number } {
  const step = Math.ceil(rows.length / SAMPLE_SIZE);
  const sample = Array.from({ length: SAMPLE_SIZE }, (_, index) => rows[index * step] ?? []).flat();
  const marked = rows.some(({ health }) => health);
  const tracks = columns.map((column, index) => {
    const lengths = column.ticks ? [6] : sample.map((row) => column.text(row, row.printedAt).length);
    const heading = column.title.length + MARGIN;
    const wanted = Math.min(WIDEST, Math.max(heading, ...lengths.map((length) => length + MARGIN)));
    const least = Math.min(wanted, Math.max(heading, index === 0 ? 28 : 18));
    const extra = index === 0 ? CHECKBOX + (marked ? BADGE : 0) : 0;
    return { least: least + extra, wanted: wanted + extra };
  });
  return {
    tracks: tracks.map(({ least, wanted }) => `minmax(min(${least}ch, 55vw), ${wanted}fr)`).join(' '),
    least: tracks.reduce((sum, { least }) => sum + least, 0),
  };
}

export function ListGrid({
  ref,
  label,
  columns,
  rows,
  allRows,
  sort,
  onSort,
  urlOf,
  selection,
}: ListGridProps): ReactNode {
  const id = useId();
  const now = useNow(1000);
  const navigate = useNavigate();
  // The cursor follows an object rather than a position, so that an update never changes what Enter opens.
  const [cursorUid, setCursorUid] = useState<string>();
  const cursor = useMemo(
    () => (cursorUid ? rows.findIndex(({ uid }) => uid === cursorUid) : -1),
    [rows, cursorUid],
  );
  const { tracks, least } = useMemo(() => columnWidths(columns, allRows), [columns, allRows]);
  // oxlint-disable-next-line react/incompatible-library -- It concerns the React Compiler, which is not in use.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    // Rendering inside the scroll event would lay the page out twice in one frame.
    useFlushSync: false,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  useScrollMemory(ref, rows.length * ROW_HEIGHT);
  const items = virtualizer.getVirtualItems();
  const sizes = {
    '--columns': tracks,
    '--least-width': `calc(${least}ch + 2 * var(--page-padding))`,
    '--row-height': `${ROW_HEIGHT}px`,
  };
  const allSelected = selection.rows.length === rows.length;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') selection.clear();
    if (event.target !== event.currentTarget || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== 'a') return;
      event.preventDefault();
      return selection.set(rows, true);
    }
    const current = rows[cursor];
    if ((event.key === ' ' || event.key === 'x') && current) {
      event.preventDefault();
      selection.set([current], !selection.has(current));
    }
    if (event.key === 'Enter' && current) void navigate(urlOf(current));
    const move = rowsMovedBy(event.key, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1);
    if (move === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(rows.length - 1, cursor + move));
    if (event.shiftKey && current)
      selection.set(rows.slice(Math.min(cursor, index), Math.max(cursor, index) + 1), true);
    setCursorUid(rows[index]?.uid);
    virtualizer.scrollToIndex(index);
  }

  const { name, health } = rows[cursor] ?? {};
  const grid = (
    <div
      ref={ref}
      role="grid"
      aria-label={label}
      aria-multiselectable
      aria-rowcount={rows.length + 1}
      aria-activedescendant={items.some(({ index }) => index === cursor) ? `${id}-${cursor}` : undefined}
      tabIndex={0}
      className={styles.grid}
      style={sizes as CSSProperties}
      onKeyDown={onKeyDown}
      onFocus={() => cursor < 0 && setCursorUid(rows[virtualizer.range?.startIndex ?? 0]?.uid)}
    >
      <div role="row" aria-rowindex={1} className={styles.head}>
        {columns.map((column, index) => {
          const direction = sort.descending ? 'descending' : 'ascending';
          const sorted = column.id === sort.id;
          return (
            <div key={column.id} role="columnheader" aria-sort={sorted ? direction : undefined}>
              {index === 0 && (
                <input
                  type="checkbox"
                  aria-label="Select all"
                  tabIndex={-1}
                  checked={allSelected}
                  onChange={() => selection.set(rows, !allSelected)}
                />
              )}
              <button type="button" title={column.description || undefined} onClick={() => onSort(column.id)}>
                {column.title}
                {sorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
              </button>
            </div>
          );
        })}
      </div>
      <div role="rowgroup" className={styles.body} style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index }) => {
          const row = rows[index];
          return (
            row && (
              <ListRow
                key={row.uid}
                id={`${id}-${index}`}
                index={index}
                row={row}
                columns={columns}
                url={urlOf(row)}
                atCursor={index === cursor}
                selected={selection.has(row)}
                onSelect={selection.set}
                now={now}
              />
            )
          );
        })}
      </div>
    </div>
  );
  return (
    <>
      {grid}
      {/* A badge tells its reason to the pointer, and this line to the keyboard. */}
      {health?.message && (
        <output className={styles.reason}>
          <strong>{name}:</strong> {health.message}
        </output>
      )}
    </>
  );
}
