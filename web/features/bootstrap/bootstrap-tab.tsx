import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { call } from '#web/api/call.ts';
import { objectKey } from '#web/api/object.ts';
import { isOutage } from '#web/api/query-client.ts';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './bootstrap.module.css';
import { ClusterView } from './cluster-view.tsx';
import { MachineView } from './machine-view.tsx';
import { ProviderView } from './provider-view.tsx';

const VIEWS = { provider: ProviderView, machine: MachineView, cluster: ClusterView };

/** A change to the object itself refetches at once. Related objects are polled, less often for many Machines. */
const pollMs = (machines = 0): number => Math.min(3000 + 30 * machines, 30_000);

export function BootstrapTab({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: [...objectKey(context, objectRef), 'bootstrap'],
    queryFn: ({ signal }) => call(context, 'GET /object/bootstrap', { query: objectRef, signal }),
    refetchInterval: ({ state }) => pollMs(state.data?.machines?.length),
    gcTime: 0,
  });
  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  const View = VIEWS[data.subject];
  return (
    <>
      {/* The page around the tab reports an outage. */}
      {error && !isOutage(error) && (
        <Notice banner tone="warn" title="These checks may be out of date.">
          {error.message}
        </Notice>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must reach it to scroll it. */}
      <section className={styles.panel} tabIndex={0} aria-label="Bootstrap">
        <View context={context} objectRef={objectRef} report={data} />
      </section>
    </>
  );
}
