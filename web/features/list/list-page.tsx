import { type ReactNode, useMemo, useRef } from 'react';
import type { Selected } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import type { Row } from '#core/api/socket.ts';
import { Arrangement } from '#core/list/arrange.ts';
import { OWNERS, viewColumns } from '#core/list/columns.ts';
import { pluralTitle } from '#core/object/kind-names.ts';
import { openUrl } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { ListGrid } from './list-grid.tsx';
import styles from './list-page.module.css';
import { ListToolbar } from './list-toolbar.tsx';
import { NoRows } from './no-rows.tsx';
import { OwnerFilter } from './owner-filter.tsx';
import { useListView } from './use-list-view.ts';
import { useSelection } from './use-selection.ts';

interface ListPageProps {
  context: string;
  resource: Resource;
  /** Absent for all namespaces. */
  namespace?: string;
  actions?: ReactNode;
  /** Rendered even while nothing is selected. */
  selectionActions?: (selected: Selected[]) => ReactNode;
}

function describeCount(shown: number, total: number): string {
  return shown === total ? total.toLocaleString() : `${shown.toLocaleString()} of ${total.toLocaleString()}`;
}

export function ListPage({
  context,
  resource,
  namespace: chosen,
  actions,
  selectionActions,
}: ListPageProps): ReactNode {
  const { apiVersion, kind, namespaced } = resource;
  const namespace = namespaced ? chosen : undefined;
  const acrossNamespaces = namespaced && !namespace;
  const title = pluralTitle(resource);
  const grid = useRef<HTMLDivElement>(null);
  const [view, changeView] = useListView();
  const list = useLiveList({ context, apiVersion, kind, namespace, labelSelector: view.labels || undefined });

  const columns = useMemo(
    () => [...viewColumns(list.columns, { wide: view.wide, namespace: acrossNamespaces }), OWNERS],
    [list.columns, view.wide, acrossNamespaces],
  );
  // The cluster's own order is the default, so that later pages land below the rows on screen.
  const sortedBy = columns.find(({ id }) => id === view.sort) ?? columns[acrossNamespaces ? 1 : 0];
  const arrangement = useMemo(
    () => new Arrangement(columns, sortedBy, view.descending),
    [columns, sortedBy, view.descending],
  );
  const rows = useMemo(
    () =>
      arrangement.arrange(
        list.rows,
        view.filter,
        (row) =>
          (!view.paused || !!row.paused) &&
          (!view.unhealthy || !!row.health) &&
          (!view.owner || row.managers.includes(view.owner)),
      ),
    [arrangement, list.rows, view.filter, view.owner, view.paused, view.unhealthy],
  );
  const unhealthy = useMemo(() => list.rows.filter(({ health }) => health).length, [list.rows]);
  const selection = useSelection(rows);
  const refOf = (row: Row): ObjectRef => ({ apiVersion, kind, namespace: row.namespace, name: row.name });

  return (
    <section className={styles.page}>
      <header className={styles.header}>
        <h1>{title}</h1>
        <span className={styles.detail}>{apiVersion}</span>
        {(list.rows.length > 0 || list.state === 'live') && (
          <Badge>{describeCount(rows.length, list.rows.length)}</Badge>
        )}
        {list.state === 'loading' && list.rows.length > 0 && (
          <output className={styles.detail}>Loading the rest…</output>
        )}
        {list.polled && (
          <span className={styles.detail}>Cannot be watched, so it is read every few seconds</span>
        )}
        {list.state === 'live' && list.healthGap && <span className={styles.detail}>{list.healthGap}</span>}
        <div className={styles.actions}>
          {selection.rows.length > 0 && (
            <Button variant="ghost" onClick={selection.clear}>
              Clear {selection.rows.length.toLocaleString()} selected
            </Button>
          )}
          {selectionActions?.(selection.rows.map((row) => Object.assign(refOf(row), { uid: row.uid })))}
          {actions}
        </div>
      </header>
      <ListToolbar
        view={view}
        onChange={changeView}
        hasWideColumns={list.columns.some((column) => column.wide)}
        labelsRefused={view.labels !== '' && list.error?.code === 'invalid'}
        onLeave={() => grid.current?.focus()}
      >
        <OwnerFilter managers={list.managers} view={view} onChange={changeView} />
        {(unhealthy > 0 || view.unhealthy) && (
          <Checkbox checked={view.unhealthy} onChange={(only) => changeView({ unhealthy: only })}>
            Unhealthy ({unhealthy.toLocaleString()})
          </Checkbox>
        )}
      </ListToolbar>
      {list.state === 'stale' && (
        <Notice banner tone="warn" title="These rows may be out of date.">
          {list.error?.message} Trying again…
        </Notice>
      )}
      {rows.length === 0 ? (
        <NoRows
          list={list}
          title={title}
          namespace={namespace}
          namespaced={resource.namespaced}
          view={view}
          onChange={changeView}
        />
      ) : (
        <ListGrid
          ref={grid}
          label={title}
          columns={columns}
          rows={rows}
          allRows={list.rows}
          sort={{ id: sortedBy?.id, descending: view.descending }}
          onSort={(sort) => changeView({ sort, descending: sort === sortedBy?.id && !view.descending })}
          urlOf={(row) => openUrl(context, refOf(row))}
          selection={selection}
        />
      )}
    </section>
  );
}
