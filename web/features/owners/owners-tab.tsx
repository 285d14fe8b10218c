import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { RepairRequest } from '#core/api/ownership.ts';
import { distinctOwners, ownerId } from '#core/fields/entries.ts';
import type { Json } from '#core/json/value.ts';
import { filterFields, type TreeFilter, treeOf } from '#core/owners/tree.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { fieldUrl } from '#web/api/links.ts';
import { useOwnership } from '#web/api/ownership.ts';
import { RepairDialog } from '#web/shared/repair/repair-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { FieldTree } from './field-tree.tsx';
import { ManagerList } from './manager-list.tsx';
import styles from './owners.module.css';
import { SectionMatrix } from './section-matrix.tsx';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

interface OwnersView extends TreeFilter {
  raw?: boolean;
}

/** Mirrored in the URL, and not read back from it: a router's update comes too late for typing. */
function useOwnersView(): [OwnersView, (change: Partial<OwnersView>) => void] {
  const [params, setParams] = useSearchParams();
  const [view, setView] = useState<OwnersView>({
    search: params.get('q') ?? '',
    owner: params.get('owner') ?? undefined,
    raw: params.has('raw'),
  });
  function update(change: Partial<OwnersView>): void {
    const next = { ...view, ...change };
    const { search, owner, raw } = next;
    setView(next);
    setParams(
      { ...(search && { q: search }), ...(owner && { owner }), ...(raw && { raw: '1' }) },
      { replace: true },
    );
  }
  return [view, update];
}

const YamlEditor = lazyWhenIdle(
  async () => (await import('#web/ui/monaco/yaml-editor.tsx')).YamlEditor,
  <LoadingState />,
);

function RawEntries({ entries }: { entries: Json[] }): ReactNode {
  const yaml = useMemo(() => writeYaml({ managedFields: entries }), [entries]);
  return <YamlEditor label="Raw entries" value={yaml} readOnly />;
}

export function OwnersTab({ context, objectRef, view }: Props): ReactNode {
  const { data, error, refetch } = useOwnership(context, objectRef);
  const navigate = useNavigate();
  const [shown, show] = useOwnersView();
  const [repair, setRepair] = useState<Partial<RepairRequest>>();
  const { search, owner } = useDeferredValue(shown);
  const rows = useMemo(
    () => treeOf(filterFields(view.fields, { search, owner })),
    [view.fields, search, owner],
  );

  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  if (data.holdings.length === 0) {
    return (
      <EmptyState title="No owners are recorded">
        The cluster starts recording them at the next server-side apply.
      </EmptyState>
    );
  }
  const owners = distinctOwners(data.holdings);
  return (
    <div className={styles.owners}>
      <div className={styles.managers}>
        <SectionMatrix
          fields={view.fields}
          owners={owners}
          selected={shown.owner}
          onSelect={(filter) => show({ ...filter, raw: false })}
        />
        <ManagerList context={context} objectRef={objectRef} holdings={data.holdings} onRepair={setRepair} />
      </div>
      <div className={styles.fields}>
        <div className={styles.toolbar}>
          <Input
            type="search"
            aria-label="Search fields"
            placeholder="Search by path or manager"
            value={shown.search}
            onChange={({ target }) => show({ search: target.value, raw: false })}
          />
          {shown.owner && (
            <Button onClick={() => show({ owner: undefined, search: '' })}>All managers</Button>
          )}
          <Button onClick={() => show({ raw: !shown.raw })}>{shown.raw ? 'Fields' : 'Raw entries'}</Button>
        </div>
        {shown.raw ? (
          <RawEntries entries={data.raw} />
        ) : rows.length === 0 ? (
          <EmptyState title="No field matches">Only fields that have an owner are listed.</EmptyState>
        ) : (
          <FieldTree
            key={`${search}\n${owner}`}
            rows={rows}
            onOpen={({ path }) => void navigate(fieldUrl(context, objectRef, path))}
            onRepair={({ pointer }) =>
              setRepair({ pointers: [pointer], from: owners.find((each) => ownerId(each) === owner) })
            }
          />
        )}
      </div>
      {repair && (
        <RepairDialog
          context={context}
          objectRef={objectRef}
          request={repair}
          onClose={() => setRepair(undefined)}
        />
      )}
    </div>
  );
}
