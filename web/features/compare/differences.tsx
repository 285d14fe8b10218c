import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Counterpart, FieldDifference, ObjectComparison } from '#core/api/compare.ts';
import type { ObjectView } from '#core/api/object.ts';
import { joinMerges } from '#core/compare/bring.ts';
import { pathId } from '#core/fields/path.ts';
import { countOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { againIf, isOutage } from '#web/api/query-client.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Warnings } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './compare.module.css';
import { DifferenceRow } from './difference-row.tsx';

export interface Subject {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

export interface SideProps extends Subject {
  counterpart: Counterpart;
  choose: (counterpart: Counterpart) => void;
}

interface Props extends SideProps {
  /** What a sentence calls the counterpart, such as "Git". */
  name: string;
  /** Changes whenever the counterpart does. */
  version?: string;
}

const FIRST_ROWS = 100;

function verdictOf({ differences, partial }: ObjectComparison, name: string): string {
  const count = differences.filter(({ noise }) => !noise).length;
  if (count > 0) return `${countOf(count, 'field')} ${count === 1 ? 'differs' : 'differ'} from ${name}`;
  if (partial) return `No difference from ${name} was found`;
  return differences.length > 0
    ? `Only defaults and generated fields differ from ${name}`
    : `Matches ${name}`;
}

/** The live object beside any counterpart, kept current. */
export function Differences({ context, objectRef, view, counterpart, name, version }: Props): ReactNode {
  const query = useQuery({
    queryKey: ['comparison', context, objectRef, counterpart, view.resourceVersion, version],
    queryFn: ({ signal }) =>
      call(context, 'GET /object/comparison', { query: { ...objectRef, ...counterpart }, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => againIf(isOutage(state.error)),
    gcTime: 0,
  });
  const error = useLastError(query);
  const [showsNoise, setShowsNoise] = useState(false);
  const [ticked, setTicked] = useState<string[]>([]);
  const all = query.data?.differences ?? [];
  const listed = all.filter(({ noise }) => showsNoise || !noise);
  const [shown, more] = useFirst(listed, 'fields', FIRST_ROWS);

  if (error) return <FailureState error={error} onRetry={query.refetch} />;
  if (!query.data) return <LoadingState label={`Comparing with ${name}…`} />;

  const isTicked = ({ path }: FieldDifference): boolean => ticked.includes(pathId(path));
  const tick = ({ path }: FieldDifference, on: boolean): void =>
    setTicked([...ticked.filter((id) => id !== pathId(path)), ...(on ? [pathId(path)] : [])]);
  const merges = shown.filter(isTicked).flatMap(({ bring }) => (bring ? [bring] : []));
  const noise = all.filter((each) => each.noise).length;
  const review = (): void =>
    openReview({
      context,
      objectRef,
      title: `Bring across from ${name}`,
      change: { merge: joinMerges(merges, view.shape) },
    });

  return (
    <section className={styles.differences} aria-label="Differences">
      <header>
        <h2>{verdictOf(query.data, name)}</h2>
        {noise > 0 && (
          <Checkbox checked={showsNoise} onChange={setShowsNoise}>
            Show defaults and generated fields ({noise})
          </Checkbox>
        )}
        {!version && (
          <Button busy={query.isFetching} onClick={() => void query.refetch()}>
            Compare again
          </Button>
        )}
        {shown.some(({ bring }) => bring) && (
          <PermittedButton
            variant="primary"
            context={context}
            needs={[{ ...objectRef, verb: 'patch' }]}
            disabled={merges.length === 0}
            onClick={review}
          >
            Bring {merges.length || ''} across…
          </PermittedButton>
        )}
      </header>
      <Warnings of={query.data.warnings} />
      {shown.length > 0 && (
        <p className={styles.quiet}>
          − is the live object here, and + is {name}. Bringing a field across changes the live object here.
        </p>
      )}
      {shown.map((difference) => (
        <DifferenceRow
          key={pathId(difference.path)}
          difference={difference}
          name={name}
          ticked={isTicked(difference)}
          onTick={(on) => tick(difference, on)}
        />
      ))}
      {more}
    </section>
  );
}
