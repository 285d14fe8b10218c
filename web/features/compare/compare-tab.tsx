import type { ReactNode } from 'react';
import { Navigate, useNavigate, useSearchParams } from 'react-router';
import type { Counterpart } from '#core/api/compare.ts';
import { compareUrl, counterpartIn } from '#web/api/links.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { Segmented } from '#web/ui/segmented.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import styles from './compare.module.css';
import type { SideProps, Subject } from './differences.tsx';
import { NamesakeSide } from './namesake-side.tsx';
import { PastSide } from './past-side.tsx';
import { SourceSide } from './source-side.tsx';

const SIDES: Record<Counterpart['with'], (props: SideProps) => ReactNode> = {
  source: SourceSide,
  past: PastSide,
  namesake: NamesakeSide,
};

const CHOICES = [
  { value: 'source', label: 'Its source' },
  { value: 'past', label: 'A past version' },
  { value: 'namesake', label: 'Elsewhere' },
] as const;

export function CompareTab(subject: Subject): ReactNode {
  const { context, objectRef } = subject;
  const navigate = useNavigate();
  const counterpart = counterpartIn(useSearchParams()[0]);
  const source = useSourceStatus(context, objectRef);
  const urlOf = (other: Counterpart): string => compareUrl(context, objectRef, other);

  if (!counterpart) {
    if (source.isPending) return <LoadingState />;
    return (
      <Navigate replace to={urlOf({ with: source.data?.state === 'readable' ? 'source' : 'namesake' })} />
    );
  }
  const Side = SIDES[counterpart.with];
  const choose = (other: Counterpart): void => void navigate(urlOf(other), { replace: true });
  return (
    <div className={styles.sheet}>
      <div className={styles.kinds}>
        <Segmented
          label="Compare with"
          value={counterpart.with}
          options={CHOICES}
          onChange={(kind) => choose({ with: kind })}
        />
      </div>
      <Side {...subject} counterpart={counterpart} choose={choose} />
    </div>
  );
}
