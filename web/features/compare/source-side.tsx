import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { sourceWord } from '#core/blame/source-lines.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './compare.module.css';
import { Differences, type SideProps } from './differences.tsx';

export function SourceSide(props: SideProps): ReactNode {
  const { data: status, error, refetch } = useSourceStatus(props.context, props.objectRef);
  if (!status) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  if (status.state === 'readable' && status.source) {
    const name = sourceWord({ source: status.source });
    return (
      <>
        <Differences {...props} name={name} version={status.source.revision} />
        <p className={styles.quiet}>
          This is the revision that the reconciler last applied, which may have passed over a paused object.
          Defaults, and what other controllers write, do not count as differences.
        </p>
      </>
    );
  }
  return status.state === 'none' ? (
    <EmptyState icon={GitBranch} title="It has no source that Kadastre knows of">
      No reconciler, such as Flux, Argo CD or Helm, is known to apply this object.
    </EmptyState>
  ) : (
    <EmptyState icon={GitBranch} title="Kadastre has not read its source">
      {status.state === 'not-connected' ? 'Connect the repository, above, to compare.' : status.message}
    </EmptyState>
  );
}
