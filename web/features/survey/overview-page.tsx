import { ArrowRight, Globe, type LucideIcon, Pause, PencilLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { homeUrl, pageUrl } from '#web/api/links.ts';
import { isCurrent, type Scan, type Scope } from '#web/api/survey.ts';
import { fateOf } from '#core/forecast/fate.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { FollowPauses } from './follow-pauses.tsx';
import { NoFindings } from './no-findings.tsx';
import styles from './overview.module.css';
import { isOverdue } from './paused-page.tsx';
import { SurveyFrame } from './survey-frame.tsx';
import common from './survey.module.css';
import { countOf } from '#core/words.ts';
import { WritersChart } from './writers-chart.tsx';

export function OverviewPage(scope: Scope): ReactNode {
  return (
    <SurveyFrame
      {...scope}
      title="Overview"
      about="What is paused, what was changed by hand, and who writes where."
    >
      {(scan) => <Overview scan={scan} />}
    </SurveyFrame>
  );
}

function Overview({ scan }: { scan: Scan }): ReactNode {
  const { context, namespace, survey } = scan;
  const now = useNow(10_000);
  const overdue = survey.paused.filter((pause) => isOverdue(pause, now)).length;
  const fields = survey.manual.flatMap((finding) => finding.fields).filter(({ shared }) => !shared);
  return (
    <>
      {/* A pause that is past its end may have ended on time since the scan. */}
      {overdue > 0 && <FollowPauses scan={scan} />}
      <div className={styles.tallies}>
        <Tally
          scan={scan}
          icon={Pause}
          title="Paused"
          count={survey.paused.length}
          noun="pause"
          to={pageUrl(context, 'paused', namespace)}
        >
          {overdue > 0 && <Badge tone="bad">{overdue} overdue</Badge>}
        </Tally>
        <Tally
          scan={scan}
          icon={PencilLine}
          title="Manual changes"
          count={survey.manual.length}
          noun="object"
          to={pageUrl(context, 'manual-changes', namespace)}
        >
          {Object.entries(VERDICTS).map(([verdict, { title, tone }]) => {
            const { length } = fields.filter(({ forecast }) => fateOf(forecast) === verdict);
            return (
              length > 0 && (
                <Badge key={verdict} tone={tone}>
                  {countOf(length, 'field')}{' '}
                  {(length === 1 ? title : title.replace('Holds', 'Hold')).replace(/^./, (first) =>
                    first.toLowerCase(),
                  )}
                </Badge>
              )
            );
          })}
        </Tally>
      </div>
      <div className={styles.heading}>
        <div>
          <h2>Who writes where</h2>
          <p className={common.quiet}>
            The objects in which each manager holds a field. Choose a number to see them.
          </p>
        </div>
        {namespace && (
          <Button asChild>
            <Link to={homeUrl(context)}>
              <Globe />
              Whole cluster…
            </Link>
          </Button>
        )}
      </div>
      {survey.counts.length > 0 ? <WritersChart scan={scan} /> : <NoFindings scan={scan} what="managers" />}
    </>
  );
}

interface TallyProps {
  scan: Scan;
  icon: LucideIcon;
  title: string;
  count: number;
  noun: string;
  to: string;
  children: ReactNode;
}

function Tally({ scan, icon: Icon, title, count, noun, to, children }: TallyProps): ReactNode {
  const outdated = scan.outdated.length > 0;
  const caveat = outdated ? 'before your write' : isCurrent(scan) ? '' : 'so far';
  return (
    <Link className={styles.tally} to={to}>
      <span className={styles.title}>
        <Icon />
        {title}
        <ArrowRight />
      </span>
      <span className={styles.figure}>
        <span>
          <b data-provisional={!!caveat}>{count.toLocaleString('en')}</b> {count === 1 ? noun : `${noun}s`}{' '}
          {caveat}
        </span>
        {children}
      </span>
    </Link>
  );
}
