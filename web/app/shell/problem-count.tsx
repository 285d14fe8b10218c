import { type ReactNode, useState } from 'react';
import { useMatch } from 'react-router';
import { countOf } from '#core/words.ts';
import { useProblems } from '#web/api/problems.ts';
import type { Scope } from '#web/api/survey.ts';
import { Badge } from '#web/ui/badge.tsx';
import styles from './sidebar.module.css';

/** Nothing is shown for none, which only the Overview can say with all its conditions. */
export function ProblemCount({ context, namespace }: Scope): ReactNode {
  // To watch every Pod of a cluster is too much to start for someone who followed a link to a Node.
  const isOnOverview = useMatch('c/:context/-') !== null;
  const [wholeCluster, setWholeCluster] = useState<string>();
  if (isOnOverview && wholeCluster !== context) setWholeCluster(context);
  const { problems, total, unread, state } = useProblems(
    namespace || wholeCluster === context ? { context, namespace } : undefined,
  );
  if (total === 0) return null;
  const isLive = state === 'live' || state === 'loading';
  const mayBeMore = state === 'loading' || unread.length > 0;
  const worst = problems.some((problem) => problem.state === 'failing') ? 'bad' : 'warn';
  return (
    <Badge
      className={styles.problems}
      tone={isLive ? worst : 'neutral'}
      title={`${mayBeMore ? 'At least ' : ''}${countOf(total, 'problem')}${isLive ? '' : ', when last read'}`}
    >
      {total.toLocaleString('en')}
      {isLive ? mayBeMore && '+' : '?'}
    </Badge>
  );
}
