import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Drift, ObjectSource } from '#core/api/source.ts';
import { sourceWord } from '#core/blame/source-lines.ts';
import { verdictOf } from '#core/compare/verdict.ts';
import { WHY_HIDDEN } from '#core/drift/shown.ts';
import { compareUrl } from '#web/api/links.ts';
import { Button } from '#web/ui/button.tsx';
import { Spinner } from '#web/ui/spinner.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './source.module.css';

function remarkOn({ live, source, reordered }: Drift, word: string): string {
  if (reordered) return `The order in the cluster (−) and in ${word} (+)`;
  if (source === undefined) return `In the cluster, and not in ${word}`;
  return live === undefined ? `In ${word}, and not in the cluster` : `In the cluster (−) and in ${word} (+)`;
}

/** With the signs that Compare has. */
export function DriftValues({ drift, source }: { drift: Drift; source: ObjectSource }): ReactNode {
  return (
    <>
      <p className={styles.quiet}>{remarkOn(drift, sourceWord(source))}</p>
      <ValueDiff before={drift.live} after={drift.source} />
      {drift.hidden && <p className={styles.quiet}>{WHY_HIDDEN}</p>}
    </>
  );
}

const summaryOf = (source: ObjectSource): string =>
  verdictOf(
    { count: source.drift.length, absent: source.absent, partial: source.estimated },
    sourceWord(source),
  );

interface Props {
  context: string;
  objectRef: ObjectRef;
  query: UseQueryResult<ObjectSource>;
}

/** How the object compares with its source, as a link to the comparison. */
export function DriftLink({ context, objectRef, query }: Props): ReactNode {
  const { data: source, error, isFetching, isPlaceholderData } = query;
  if (!source && !error && !isFetching) return null;

  const isCurrent = source && !error && !isPlaceholderData;
  const summary = isCurrent
    ? summaryOf(source)
    : error
      ? 'The source was not read'
      : 'Comparing with the source…';
  const isCalm =
    !error && !(isCurrent && (source.absent || source.drift.length + source.warnings.length > 0));
  return (
    <Button asChild variant="ghost" size="small" data-calm={isCalm} className={styles.summary}>
      <Link to={compareUrl(context, objectRef, { with: 'source' })}>
        {!isCurrent && !error && <Spinner />} {summary}
      </Link>
    </Button>
  );
}
