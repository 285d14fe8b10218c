import { ClipboardList, Globe } from 'lucide-react';
import { type ComponentType, type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import { homeUrl, pageUrl } from '#web/api/links.ts';
import { catchUp, type Scope, useScan } from '#web/api/survey.ts';
import { FreezeButton } from '#web/shared/survey/scan-controls.tsx';
import { Button } from '#web/ui/button.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { NeedsAttention } from './needs-attention.tsx';
import { OpenWorkPanel, type Resume } from './open-work.tsx';
import styles from './overview.module.css';
import { Panel } from './panel.tsx';
import { WritersChart } from './writers-chart.tsx';

interface Props extends Scope {
  Resume: Resume;
  Applications: ComponentType<Scope>;
}

/** What is broken, what was left open, and what is deployed, in the order in which someone on call asks. */
export function OverviewPage({ context, namespace, Resume, Applications }: Props): ReactNode {
  const scope = { context, namespace };
  const scan = useScan(scope);
  useEffect(() => catchUp({ context, namespace }), [context, namespace, scan]);
  return (
    <>
      <PageHeader
        title="Overview"
        details={namespace ?? 'all namespaces'}
        actions={
          <>
            <Button asChild>
              <Link to={pageUrl(context, 'handover', namespace)}>
                <ClipboardList />
                Handover
              </Link>
            </Button>
            <FreezeButton {...scope} />
          </>
        }
      />
      <div key={namespace} className={styles.page}>
        <div className={styles.columns}>
          <div className={styles.main}>
            <NeedsAttention {...scope} />
            <OpenWorkPanel {...scope} scan={scan} Resume={Resume} />
          </div>
          <div className={styles.side}>
            <Panel title="Applications">
              <Applications {...scope} />
            </Panel>
          </div>
        </div>
        {scan && scan.survey.counts.length > 0 && (
          <Panel
            title="Who writes where"
            aside={
              namespace && (
                <Button asChild size="small">
                  <Link to={homeUrl(context)}>
                    <Globe />
                    Whole cluster…
                  </Link>
                </Button>
              )
            }
          >
            <p className={styles.quiet}>
              The objects in which each manager holds a field. Choose a number to see them.
            </p>
            <WritersChart scan={scan} />
          </Panel>
        )}
      </div>
    </>
  );
}
