import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Counterpart, FieldDifference } from '#core/api/compare.ts';
import type { ObjectView } from '#core/api/object.ts';
import { joinMerges } from '#core/compare/bring.ts';
import { verdictOf } from '#core/compare/verdict.ts';
import { pathId } from '#core/fields/path.ts';
import { call } from '#web/api/call.ts';
import { againIf, isOutage } from '#web/api/query-client.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { ConnectOffer } from '#web/shared/source/connect-offer.tsx';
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

  if (error) {
    // Rendering a source may turn out to need another repository.
    const needed = isFailure(error) ? error.details.connect : undefined;
    return (
      <>
        <FailureState error={error} onRetry={query.refetch} />
        {needed?.map((url) => (
          <ConnectOffer key={url} context={context} url={url} />
        ))}
      </>
    );
  }
  if (!query.data) return <LoadingState label={`Comparing with ${name}…`} />;

  const isTicked = ({ path }: FieldDifference): boolean => ticked.includes(pathId(path));
  const tick = ({ path }: FieldDifference, on: boolean): void =>
    setTicked([...ticked.filter((id) => id !== pathId(path)), ...(on ? [pathId(path)] : [])]);
  const movable = listed.filter(({ bring }) => bring);
  const merges = movable.filter(isTicked).flatMap(({ bring }) => (bring ? [bring] : []));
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
        <h2>{verdictOf({ ...query.data, count: all.length - noise, noise }, name)}</h2>
        {noise > 0 && (
          <Checkbox checked={showsNoise} onChange={setShowsNoise}>
            Show defaults and generated fields ({noise})
          </Checkbox>
        )}
        {movable.length > 1 && (
          <Checkbox
            checked={merges.length === movable.length}
            onChange={(on) => setTicked(on ? movable.map(({ path }) => pathId(path)) : [])}
          >
            Select all
          </Checkbox>
        )}
        <Button busy={query.isFetching} onClick={() => void query.refetch()}>
          Compare again
        </Button>
        {counterpart.with === 'source' && all.length > 0 && (
          <CommitButton fix={{ context, objects: [{ ref: objectRef }] }} />
        )}
        {movable.length > 0 && (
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
