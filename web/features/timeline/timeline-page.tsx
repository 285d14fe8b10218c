import { History, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { timelineUrl } from '#web/api/links.ts';
import type { Scope } from '#web/api/survey.ts';
import { useTimeline } from '#web/shared/timeline/use-timeline.ts';
import { Input } from '#web/ui/input.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { Select } from '#web/ui/select.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import { Changes } from './changes.tsx';
import { RevertButton, RollBackButton } from './entry-actions.tsx';
import { TimelineNotices } from './notices.tsx';
import { RecordButton } from './record-button.tsx';
import styles from './timeline.module.css';

const TYPING_PAUSE_MS = 250;

/** Each read asks the cluster, so it waits for a pause in the typing. */
function useTyped(text: string): string {
  const [typed, setTyped] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setTyped, TYPING_PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return typed;
}

interface FilterProps {
  label: string;
  value: string | undefined;
  /** The values among the entries that are shown. */
  found: (string | undefined)[];
  describe?: (value: string) => string;
  onChange: (value: string) => void;
}

/** It keeps every value that it has seen, or choosing one would take the others away. */
function Filter({ label, value, found, describe = String, onChange }: FilterProps): ReactNode {
  const [seen, setSeen] = useState<string[]>([]);
  const all = [...new Set([...seen, ...found, value])].flatMap((each) => each || []);
  if (all.length > seen.length) setSeen(all);
  const options = all
    .map((each) => ({ value: each, label: describe(each) }))
    .toSorted((a, b) => a.label.localeCompare(b.label));
  const any = { value: '', label: `Any ${label.toLowerCase()}` };
  return <Select label={label} value={value ?? ''} options={[any, ...options]} onChange={onChange} />;
}

function describeManager(manager: string): string {
  const { name } = describeOwner({ manager, operation: 'Update' });
  return name.toLowerCase().replace(' ', '-') === manager ? name : `${name} (${manager})`;
}

function NamespaceTimeline({ context, namespace }: { context: string; namespace: string }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const [manager, kind] = ['manager', 'kind'].map((key) => search.get(key) || undefined);
  // Mirrored in the URL and not read back: a router's update comes too late for typing.
  const [text, setText] = useState(search.get('field') ?? '');
  const field = useTyped(text.trim()) || undefined;
  const { data, error, refetch, readOlder } = useTimeline(
    { context, namespace, manager, kind, field },
    search.get('entry'),
  );
  const input = useRef<HTMLInputElement>(null);
  useShortcut({ key: '/' }, () => input.current?.select());

  const searchWith = (change: Record<string, string | undefined>): string => {
    const all = Object.entries({ manager, kind, field: text, ...change });
    return `?${new URLSearchParams(all.flatMap(([key, value]) => (value ? [[key, value]] : [])))}`;
  };
  const filter = (key: string) => (value: string) =>
    setSearch(searchWith({ [key]: value }), { replace: true });
  const entries = data?.entries ?? [];
  const subjectOf = ({ object }: TimelineEntry): ReactNode => (
    <span className={styles.subject}>
      <Link to={timelineUrl(context, object)}>{object.name}</Link> {object.kind}{' '}
    </span>
  );

  return (
    <>
      <PageHeader
        title="Timeline"
        details={`${namespace}${data?.recording ? ' · recording' : ''}`}
        actions={data && <RecordButton {...{ context, namespace }} on={data.recording} onDone={refetch} />}
      />
      <search className={styles.toolbar}>
        <Input
          ref={input}
          aria-label="Field"
          aria-keyshortcuts="/"
          placeholder="Field, such as image"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            filter('field')(target.value);
          }}
        />
        <Filter
          label="Manager"
          value={manager}
          found={entries.map((entry) => entry.manager)}
          describe={describeManager}
          onChange={filter('manager')}
        />
        <Filter
          label="Kind"
          value={kind}
          found={entries.map(({ object }) => object.kind)}
          onChange={filter('kind')}
        />
      </search>
      {data ? (
        <div className={styles.scroll}>
          <TimelineNotices timeline={data} error={error} />
          <Changes
            entries={entries}
            gaps={data.gaps}
            recording={data.recording}
            readOlder={readOlder}
            subjectOf={subjectOf}
            actionsOf={(entry) => (
              <>
                <RollBackButton context={context} entry={entry} />
                <RevertButton context={context} entry={entry} />
              </>
            )}
          />
          {entries.length === 0 &&
            (manager || kind || field ? (
              <EmptyState icon={SearchX} title="No known change matches" />
            ) : (
              <EmptyState icon={History} title={`No change is known in ${namespace}`}>
                {data.recording
                  ? 'Changes appear here as they happen.'
                  : 'Record the namespace to see every change from now on.'}
              </EmptyState>
            ))}
        </div>
      ) : error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : (
        <LoadingState label="Reading the timeline…" />
      )}
    </>
  );
}

export function TimelinePage({ context, namespace }: Scope): ReactNode {
  if (namespace) return <NamespaceTimeline key={`${context}/${namespace}`} {...{ context, namespace }} />;
  return (
    <>
      <PageHeader title="Timeline" details="all namespaces" />
      <EmptyState icon={History} title="Choose a namespace">
        A timeline covers one namespace. An object outside any namespace has its own, on its Timeline tab.
      </EmptyState>
    </>
  );
}
