import { Radar } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { catchUp, type Scan, type Scope, startScan, useScan } from '#web/api/survey.ts';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState } from '#web/ui/state.tsx';
import { FreezeButton, ScanClusterButton, ScanControls } from '#web/shared/survey/scan-controls.tsx';
import { ScanNotices } from '#web/shared/survey/scan-notices.tsx';
import styles from './survey.module.css';
import { scopeName } from './wording.ts';

interface Props extends Scope {
  title: string;
  about: string;
  children: (scan: Scan) => ReactNode;
}

/** What the survey's pages share: one scan, its controls, and all that it could not do. */
export function SurveyFrame({ context, namespace, title, about, children }: Props): ReactNode {
  const scan = useScan({ context, namespace });
  useEffect(() => catchUp({ context, namespace }), [context, namespace, scan]);
  const actions = (
    <>
      {scan && <ScanControls scan={scan} />}
      <FreezeButton context={context} namespace={namespace} />
    </>
  );
  return (
    <>
      <PageHeader title={title} details={scopeName(namespace)} actions={actions}>
        <p className={styles.quiet}>{about}</p>
      </PageHeader>
      <ScanProgress scan={scan} />
      {!scan ? (
        !namespace && <ClusterOffer context={context} />
      ) : scan.error && !scan.survey.startedAt ? (
        <FailureState error={scan.error} onRetry={() => startScan(scan, scan.secrets)} />
      ) : (
        <div key={namespace} className={styles.page}>
          <ScanNotices scan={scan} />
          {children(scan)}
        </div>
      )}
    </>
  );
}

function ClusterOffer({ context }: Scope): ReactNode {
  return (
    <EmptyState
      icon={Radar}
      title={`Survey all of ${context}?`}
      action={<ScanClusterButton context={context} />}
    >
      The scan lists the metadata of each kind, a page at a time, and writes nothing. You can cancel it. For a
      lighter one, choose a namespace.
    </EmptyState>
  );
}

/** The rule under the header, which fills as the scan goes. */
function ScanProgress({ scan }: { scan?: Scan }): ReactNode {
  return (
    <div className={styles.rule}>
      {scan?.state === 'running' && (
        <progress aria-label="Scan" value={scan.progress.kindsDone} max={scan.progress.kinds || 1} />
      )}
    </div>
  );
}
