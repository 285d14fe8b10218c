import { SearchX, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListSnapshot } from '#core/list/replica.ts';
import { Button } from '#web/ui/button.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import type { ListView } from './use-list-view.ts';

interface NoRowsProps {
  list: ListSnapshot;
  title: string;
  namespace?: string;
  namespaced: boolean;
  view: ListView;
  onChange: (change: Partial<ListView>) => void;
}

/** Says why there is nothing to show. Only a list that was read in full is ever called empty. */
export function NoRows({ list, title, namespace, namespaced, view, onChange }: NoRowsProps): ReactNode {
  const place = namespace ? ` in ${namespace}` : '';

  if (list.state === 'loading') return <LoadingState label={`Loading ${title}…`} />;
  if (list.error?.code === 'invalid' && view.labels) {
    const action = <Button onClick={() => onChange({ labels: '' })}>Clear the selector</Button>;
    return (
      <EmptyState icon={Tag} title="This label selector is not valid" action={action}>
        <p role="alert">{list.error.message}</p>
        <p>
          Join terms such as <code>app=web</code>, <code>env in (dev,test)</code> and <code>!canary</code>{' '}
          with commas.
        </p>
      </EmptyState>
    );
  }
  if (list.state === 'failed' && list.error)
    return <FailureState error={list.error} clusterWide={!namespaced} />;
  if (view.filter || view.labels || view.owner || view.paused || view.unhealthy) {
    const action = (
      <Button
        onClick={() => onChange({ filter: '', labels: '', owner: '', paused: false, unhealthy: false })}
      >
        Clear the filters
      </Button>
    );
    return <EmptyState icon={SearchX} title={`No ${title}${place} match`} action={action} />;
  }
  return (
    <EmptyState title={`No ${title}${place}`}>New ones will appear here as they are created.</EmptyState>
  );
}
