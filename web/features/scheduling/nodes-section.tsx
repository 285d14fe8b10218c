import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { SchedulingFacts, Taint } from '#core/api/scheduling.ts';
import { countNodes, groupNodes, type NodeGroup, searchGroups } from '#core/scheduling/groups.ts';
import { NOT_CONSIDERED, VERDICTS } from '#core/scheduling/judge.ts';
import type { Placement } from '#core/scheduling/placement.ts';
import { countOf } from '#core/words.ts';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import { useSearchText } from '#web/ui/use-search-text.ts';
import { NodeMatrix } from './node-matrix.tsx';
import styles from './scheduling.module.css';
import { isReadRarely } from './use-scheduling-facts.ts';

interface Props {
  context: string;
  facts: UseQueryResult<SchedulingFacts>;
  placement: Placement;
  drafted: boolean;
  home?: string;
  onTolerate: (taint: Taint) => void;
}

/** With more Nodes than this, the rows alone give no overview. */
const FEW_NODES = 10;

function tally(groups: NodeGroup[]): string {
  return VERDICTS.flatMap((verdict) => {
    const count = countNodes(groups.filter((group) => group.verdict === verdict));
    return count > 0 ? `${count.toLocaleString('en')} ${verdict}` : [];
  }).join(', ');
}

export function NodesSection({ facts, placement, drafted, ...matrix }: Props): ReactNode {
  const { data, dataUpdatedAt, error, isFetching, refetch } = facts;
  const [search, setSearch] = useSearchText();
  const groups = useMemo(() => groupNodes(data?.nodes ?? [], placement), [data, placement]);
  if (!data)
    return error ? (
      <FailureState error={error} onRetry={refetch} clusterWide />
    ) : (
      <LoadingState label="Reading the Nodes…" />
    );

  const open = countNodes(groups.filter(({ verdict }) => verdict !== 'blocked'));
  const found = searchGroups(groups, search);
  const ignored = [...NOT_CONSIDERED, data.runtimeClass?.problem].filter(Boolean);
  return (
    <section className={styles.section} aria-label="Nodes" tabIndex={-1}>
      <header>
        <h2 aria-live="polite">
          {drafted ? 'With your draft, taints' : 'Taints'} and selectors allow{' '}
          {open === 0 ? 'none' : open.toLocaleString('en')} of {countOf(data.nodes.length, 'Node')}
        </h2>
      </header>
      {(data.nodes.length > FEW_NODES || search) && (
        <div className={styles.toolbar}>
          <Input
            type="search"
            aria-label="Search Nodes"
            placeholder="Search by Node or taint"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          <output>{tally(found) || 'No Node matches.'}</output>
          {isReadRarely(data) && (
            <span className={styles.actions}>
              <span className={styles.muted}>
                Read <Time value={new Date(dataUpdatedAt).toISOString()} />
              </span>
              <Button size="small" busy={isFetching} onClick={() => refetch()}>
                Read again
              </Button>
            </span>
          )}
        </div>
      )}
      {error && (
        <Notice tone="warn" title="This may be out of date.">
          {error.message}
        </Notice>
      )}
      {found.length > 0 && <NodeMatrix groups={found} {...matrix} />}
      <p className={styles.muted}>Not considered: {ignored.join('; ')}.</p>
    </section>
  );
}
