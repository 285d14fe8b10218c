import { History, SearchX } from 'lucide-react';
import { memo, type ReactNode, useMemo, useRef } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { Resource } from '#core/api/discovery.ts';
import type { Column, Row } from '#core/api/socket.ts';
import { Arrangement } from '#core/list/arrange.ts';
import { eventColumn, readEvent } from '#core/list/events.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { openUrl } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import type { Scope } from '#web/api/survey.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { useSearchText } from '#web/ui/use-search-text.ts';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import styles from './events-page.module.css';

/** The Events of a namespace or of the cluster, live and newest first. */
export function EventsPage({ context, namespace }: Scope): ReactNode {
  const [params, setParams] = useSearchParams();
  const [filter, setFilter] = useSearchText();
  const input = useRef<HTMLInputElement>(null);
  useShortcut({ key: '/' }, () => input.current?.select());
  const warnings = params.has('warnings');
  const resources = useDiscovery(context).data?.resources;
  const list = useLiveList({
    context,
    apiVersion: 'v1',
    kind: 'Event',
    namespace,
    fieldSelector: warnings ? 'type=Warning' : undefined,
  });
  const arrangement = useMemo(() => {
    const column = eventColumn(list.columns);
    return new Arrangement([column], column, true);
  }, [list.columns]);
  const rows = useMemo(() => arrangement.arrange(list.rows, filter), [arrangement, list.rows, filter]);
  const [shown, more] = useFirst(rows, 'events', 100);
  const none = `No ${warnings ? 'warnings' : 'events'} in ${namespace ?? 'the cluster'}`;

  return (
    <>
      <PageHeader
        title="Events"
        details={`${namespace ?? 'all namespaces'} · ${list.state === 'loading' ? 'loading…' : 'newest first'}`}
      />
      <search className={styles.toolbar}>
        <Input
          ref={input}
          aria-label="Filter"
          aria-keyshortcuts="/"
          placeholder="Filter, such as checkout !Pulled"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <Checkbox
          checked={warnings}
          onChange={(only) =>
            setParams({ ...(filter && { q: filter }), ...(only && { warnings: '' }) }, { replace: true })
          }
        >
          Warnings only
        </Checkbox>
      </search>
      {list.state === 'stale' && (
        <Notice banner tone="warn" title="New events may be missing.">
          {list.error?.message} Trying again…
        </Notice>
      )}
      {shown.length > 0 ? (
        <div className={styles.scroll}>
          <ol className={styles.events} aria-label="Events">
            {shown.map((row) => (
              <Event
                key={row.uid}
                context={context}
                namespace={namespace}
                resources={resources}
                columns={list.columns}
                row={row}
              />
            ))}
          </ol>
          {more && <footer>{more}</footer>}
        </div>
      ) : list.state === 'loading' ? (
        <LoadingState label="Loading events…" />
      ) : list.state === 'failed' && list.error ? (
        <FailureState error={list.error} />
      ) : filter ? (
        <EmptyState icon={SearchX} title={`${none} match`} />
      ) : (
        <EmptyState icon={History} title={none}>
          A cluster usually keeps events for an hour. New ones appear here as they happen.
        </EmptyState>
      )}
    </>
  );
}

interface EventProps extends Scope {
  resources?: Resource[];
  columns: readonly Column[];
  row: Row;
}

const Event = memo(function Event({ context, namespace, resources, columns, row }: EventProps): ReactNode {
  const { warning, reason, kind, name, message, source, count, lastSeen } = readEvent(columns, row);
  // The Table names no API group, so a kind that two groups have could be either.
  const [resource, namesake] = resources?.filter((each) => each.kind.toLowerCase() === kind) ?? [];
  const ref = resource && { ...resource, namespace: resource.namespaced ? row.namespace : undefined, name };
  return (
    <li>
      <span className={styles.time}>
        <Time value={new Date(lastSeen).toISOString()} />
      </span>
      <p className={styles.object}>
        {ref && name && !namesake ? <Link to={openUrl(context, ref)}>{name}</Link> : name}{' '}
        <small>
          {resource?.kind ?? kind}
          {!namespace && ref?.namespace && ` in ${ref.namespace}`}
        </small>
      </p>
      <p className={styles.what}>
        <b>{reason}</b> {warning && <Badge tone="warn">Warning</Badge>}{' '}
        <small>
          {[count > 1 && `${count.toLocaleString('en')} times`, source].filter(Boolean).join(' · ')}
        </small>
        <span className={styles.message}>{message}</span>
      </p>
    </li>
  );
});
