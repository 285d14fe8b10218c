import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { GitBranch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Connection, GIT_IS_OFF } from '#core/api/repositories.ts';
import { repositoryName } from '#core/source/url.ts';
import { call } from '#web/api/call.ts';
import { ConnectDialog } from '#web/shared/source/connect-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './repositories.module.css';

interface TableProps {
  connections: Connection[];
  onRemove: (connection: Connection) => void;
}

function ConnectionTable({ connections, onRemove }: TableProps): ReactNode {
  return (
    <div className={styles.scroller}>
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Repository</th>
            <th>Read from</th>
            <td aria-label="Actions" />
          </tr>
        </thead>
        <tbody>
          {connections.map((connection, index) => (
            <tr key={index}>
              <th scope="row">
                <code>{connection.url}</code>
              </th>
              <td data-label="Read from">
                {connection.clone ? (
                  <code>{connection.clone}</code>
                ) : connection.charts ? (
                  'Its charts, in the cache'
                ) : (
                  'A mirror in the cache'
                )}
              </td>
              <td>
                {connection.sandbox ? (
                  'Comes with the sandbox'
                ) : connection.configured ? (
                  'Set in the configuration'
                ) : (
                  <Button size="small" onClick={() => onRemove(connection)}>
                    Remove…
                  </Button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function RepositoriesPage({ context }: { context: string }): ReactNode {
  const queryClient = useQueryClient();
  const [connecting, setConnecting] = useState(false);
  const [removing, setRemoving] = useState<Connection>();
  const { data, error, refetch } = useQuery({
    queryKey: [context, 'repositories'],
    queryFn: ({ signal }) => call(context, 'GET /repositories', { signal }),
  });
  const removal = useMutation({
    mutationFn: ({ url }: Connection) => call(context, 'POST /repositories/remove', { body: { url } }),
    onSettled: () => queryClient.invalidateQueries(),
  });
  const connect = data?.enabled && <Button onClick={() => setConnecting(true)}>Connect a repository…</Button>;
  return (
    <>
      <PageHeader title="Repositories" details="The same for every context" actions={connect} />
      {removal.error && (
        <Notice tone="bad" banner>
          {removal.error.message}
        </Notice>
      )}
      {error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : !data ? (
        <LoadingState />
      ) : !data.enabled ? (
        <EmptyState icon={GitBranch} title="Git is off">
          {GIT_IS_OFF} Helm releases are read from the cluster, with your own rights.
        </EmptyState>
      ) : data.connections.length === 0 ? (
        <EmptyState icon={GitBranch} title="No repository is connected">
          Connect the one that Flux or Argo CD deploys from. Each line of an object then leads to Git, and a
          forecast gives the value that will be put back.
        </EmptyState>
      ) : (
        <ConnectionTable connections={data.connections} onRemove={setRemoving} />
      )}
      {connecting && <ConnectDialog context={context} onClose={() => setConnecting(false)} />}
      {removing && (
        <ConfirmDialog
          title={`Remove ${repositoryName(removing.url)}?`}
          risky="Remove"
          onClose={() => setRemoving(undefined)}
          onConfirm={() => {
            removal.mutate(removing);
            setRemoving(undefined);
          }}
        >
          {removing.clone
            ? 'Kadastre forgets this connection. Your clone stays as it is.'
            : `Kadastre forgets this connection and deletes its ${removing.charts ? 'copies of the charts' : 'mirror'}. The repository itself stays as it is.`}
        </ConfirmDialog>
      )}
    </>
  );
}
