import { Search, Tag } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Input } from '#web/ui/input.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import styles from './list-page.module.css';
import type { ListView } from './use-list-view.ts';

interface ListToolbarProps {
  view: ListView;
  onChange: (change: Partial<ListView>) => void;
  hasWideColumns: boolean;
  labelsRefused: boolean;
  /** Moves the focus on to the rows. */
  onLeave: () => void;
  /** More filters. */
  children: ReactNode;
}

export function ListToolbar({
  view,
  onChange,
  hasWideColumns,
  labelsRefused,
  onLeave,
  children,
}: ListToolbarProps): ReactNode {
  const filterInput = useRef<HTMLInputElement>(null);
  // The URL follows a moment later, so a field that is being typed in shows its own text.
  const [typed, setTyped] = useState<Partial<ListView>>({});
  useShortcut({ key: '/' }, () => filterInput.current?.select());

  function setFilter(filter: string): void {
    setTyped({ filter });
    onChange({ filter });
  }

  function onFilterKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') setFilter('');
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    onLeave();
  }

  // Half a selector is seldom valid, and each one is a new list from the cluster.
  function applyLabels(): void {
    if (typed.labels !== undefined) onChange({ labels: typed.labels.trim() });
  }

  return (
    <search className={styles.toolbar} onBlur={() => setTyped({})}>
      <div className={styles.field}>
        <Search />
        <Input
          ref={filterInput}
          aria-label="Filter"
          aria-keyshortcuts="/"
          placeholder="Filter, such as web or !Running"
          value={typed.filter ?? view.filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={onFilterKey}
        />
        <Kbd>/</Kbd>
      </div>
      <div className={styles.field}>
        <Tag />
        <Input
          aria-label="Label selector"
          aria-invalid={labelsRefused}
          placeholder="Labels, such as app=web,tier!=db"
          value={typed.labels ?? view.labels}
          onChange={(event) => setTyped({ labels: event.target.value })}
          onKeyDown={(event) => event.key === 'Enter' && applyLabels()}
          onBlur={applyLabels}
        />
        {typed.labels !== undefined && typed.labels.trim() !== view.labels && <Kbd>↵</Kbd>}
      </div>
      {children}
      {hasWideColumns && (
        <div className={styles.actions}>
          <Checkbox checked={view.wide} onChange={(wide) => onChange({ wide })}>
            All columns
          </Checkbox>
        </div>
      )}
    </search>
  );
}
