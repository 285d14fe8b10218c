/* oxlint-disable jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The tree holds the focus and takes the keys. */
import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import { ownerId } from '#core/fields/entries.ts';
import { describePath } from '#core/fields/path.ts';
import { type TreeRow, unfolded } from '#core/owners/tree.ts';
import { Button } from '#web/ui/button.tsx';
import styles from './field-tree.module.css';
import { OwnerName } from './owner-name.tsx';

const ROW_HEIGHT = 26;
const INDENT = 14;
const MAX_NAMES = 2;

interface Props {
  rows: TreeRow[];
  onOpen: (row: TreeRow) => void;
  onRepair: (row: TreeRow) => void;
}

/** Keeps a click on a row's button from opening the row. */
const only =
  (action: () => void) =>
  (event: MouseEvent): void => {
    event.stopPropagation();
    action();
  };

export function FieldTree({ rows: all, onOpen, onRepair }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState(0);
  const rows = useMemo(() => unfolded(all, folded), [all, folded]);
  const active = Math.min(cursor, rows.length - 1);
  // oxlint-disable-next-line react/incompatible-library -- It concerns the React Compiler, which is not in use.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  function toggle({ pointer }: TreeRow): void {
    const next = new Set(folded);
    if (!next.delete(pointer)) next.add(pointer);
    setFolded(next);
  }

  function moveTo(index: number): void {
    if (!rows[index]) return;
    setCursor(index);
    virtualizer.scrollToIndex(index);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[active];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const closed = folded.has(row.pointer);
    const parent = (): number =>
      rows.findLastIndex(({ path }, index) => index < active && path.length < row.path.length);
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      ArrowRight: () => (closed ? toggle(row) : moveTo(active + 1)),
      ArrowLeft: () => (row.branch && !closed ? toggle(row) : moveTo(parent())),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      Enter: () => onOpen(row),
      r: () => onRepair(row),
    };
    if (keys[event.key]) event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <>
      <div
        ref={scroller}
        className={styles.tree}
        role="tree"
        aria-label="Fields"
        aria-activedescendant={`${id}${active}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const { pointer, path, owners, branch, whole } = row;
            return (
              <div
                key={pointer}
                id={`${id}${index}`}
                className={styles.row}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: path.length * INDENT }}
                role="treeitem"
                aria-level={path.length}
                aria-selected={index === active}
                aria-expanded={branch ? !folded.has(pointer) : undefined}
                onClick={() => onOpen(row)}
              >
                <span
                  className={styles.fold}
                  aria-hidden
                  onClick={branch ? only(() => toggle(row)) : undefined}
                >
                  {branch && <ChevronRight />}
                </span>
                <code title={describePath(path)}>{row.label}</code>
                {whole && <small>whole {whole}</small>}
                <span className={styles.owners}>
                  {owners.slice(0, MAX_NAMES).map((owner) => (
                    <OwnerName key={ownerId(owner)} owner={owner} />
                  ))}
                  {owners.length > MAX_NAMES && (
                    <small title={owners.map(({ manager }) => manager).join('\n')}>
                      +{owners.length - MAX_NAMES}
                    </small>
                  )}
                </span>
                <Button size="small" variant="ghost" tabIndex={-1} onClick={only(() => onRepair(row))}>
                  Repair…
                </Button>
              </div>
            );
          })}
        </div>
      </div>
      <p className={styles.keys}>Click or Enter goes to the line. R repairs a field and all below it.</p>
    </>
  );
}
