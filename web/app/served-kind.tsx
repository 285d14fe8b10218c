import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Resource } from '#core/api/discovery.ts';
import { groupOf } from '#core/object/identity.ts';
import { findKind } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { pageUrl } from '#web/api/links.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { Button } from '#web/ui/button.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { usePlace } from './place.ts';

/** Renders for the kind in the URL, at the version in the URL, once the cluster is known to serve it. */
export function ServedKind({ children }: { children: (resource: Resource) => ReactNode }): ReactNode {
  const { context, namespace, kind } = usePlace();
  const discovery = useDiscovery(context);
  const { data, isFetching, refetch } = discovery;
  const error = useLastError(discovery);
  const resource = kind && findKind(data?.resources ?? [], kind);
  if (resource) return children({ ...resource, ...kind });
  if (error) return <FailureState error={error} onRetry={refetch} />;
  if (isFetching || !kind) return <LoadingState />;
  const broken = data?.failures.find(({ apiVersion }) => groupOf(apiVersion) === groupOf(kind.apiVersion));
  return (
    <EmptyState
      icon={SearchX}
      title={broken ? `${kind.kind} is unavailable` : `${context} does not serve ${kind.kind}`}
      action={
        <>
          <Button asChild>
            <Link to={pageUrl(context, 'kinds', namespace)}>Show all kinds</Link>
          </Button>
          <Button onClick={() => void refetch()}>Look again</Button>
        </>
      }
    >
      {broken
        ? `${broken.apiVersion} does not answer: ${broken.message}`
        : 'If it is a custom kind, its definition is not installed.'}
    </EmptyState>
  );
}
