import { Boxes } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeHealth } from '#core/applications/verdict.ts';
import { describeRef } from '#core/object/identity.ts';
import { Input } from '#web/ui/input.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { useSearchText } from '#web/ui/use-search-text.ts';
import styles from './applications.module.css';
import { Outdated } from './outdated.tsx';
import { type Scope, useApplications } from './queries.ts';
import { ApplicationRows } from './rows.tsx';

export function ApplicationsPage(scope: Scope): ReactNode {
  const { data, isCounting, error, refetch } = useApplications(scope);
  const [text, setText] = useSearchText();
  const words = text.toLowerCase().split(/\s+/);
  const matching = (data?.applications ?? []).filter((each) => {
    const row = [
      describeRef(each.ref),
      each.source,
      each.revision,
      each.paused ? 'paused' : '',
      describeHealth(each),
    ];
    return words.every((word) => row.join(' ').toLowerCase().includes(word));
  });
  const [shown, more] = useFirst(matching, 'applications');
  return (
    <>
      <PageHeader
        title="Applications"
        details={scope.namespace}
        actions={
          <Input
            type="search"
            aria-label="Filter applications"
            placeholder="Filter"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        }
      />
      {data ? (
        <div className={styles.page}>
          <Outdated error={error} />
          <UnreadNotice unread={data.unread} />
          {shown.length > 0 ? (
            <ApplicationRows {...scope} applications={shown} isCounting={isCounting} isStale={!!error} />
          ) : data.applications.length > 0 ? (
            <EmptyState title="No application matches the filter" />
          ) : (
            <EmptyState
              icon={Boxes}
              title={data.unread.length > 0 ? 'None among what could be read' : 'No applications'}
            >
              Kustomizations, HelmReleases, Argo CD Applications, Helm releases and bundles are listed here.
            </EmptyState>
          )}
          {more}
        </div>
      ) : error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : (
        <LoadingState />
      )}
    </>
  );
}
