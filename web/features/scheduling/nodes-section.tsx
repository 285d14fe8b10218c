import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { Surroundings, Taint } from '#core/api/scheduling.ts';
import { groupNodes } from '#core/scheduling/groups.ts';
import { NOT_CONSIDERED } from '#core/scheduling/judge.ts';
import type { Placement } from '#core/scheduling/placement.ts';
import { countOf } from '#core/words.ts';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { NodeMatrix } from './node-matrix.tsx';
import styles from './scheduling.module.css';

interface Props {
  context: string;
  surroundings: UseQueryResult<Surroundings>;
  placement: Placement;
  drafted: boolean;
  home?: string;
  onTolerate: (taint: Taint) => void;
}

export function NodesSection({ surroundings, placement, drafted, ...matrix }: Props): ReactNode {
  const { data, error, refetch } = surroundings;
  const groups = useMemo(() => groupNodes(data?.nodes ?? [], placement), [data, placement]);
  if (!data)
    return error ? (
      <FailureState error={error} onRetry={refetch} />
    ) : (
      <LoadingState label="Reading the Nodes…" />
    );

  const open = groups.filter(({ verdict }) => verdict !== 'blocked').flatMap(({ nodes }) => nodes).length;
  const ignored = [...NOT_CONSIDERED, data.runtimeClass?.problem].filter(Boolean);
  return (
    <section className={styles.section} aria-label="Nodes" tabIndex={-1}>
      <header>
        <h2 aria-live="polite">
          {drafted ? 'With your draft, it' : 'It'} can go to {open === 0 ? 'none' : open.toLocaleString('en')}{' '}
          of {countOf(data.nodes.length, 'Node')}
        </h2>
      </header>
      {error && (
        <Notice tone="warn" title="This may be out of date.">
          {error.message}
        </Notice>
      )}
      {groups.length > 0 && <NodeMatrix groups={groups} {...matrix} />}
      <p className={styles.muted}>Not considered: {ignored.join('; ')}.</p>
    </section>
  );
}
