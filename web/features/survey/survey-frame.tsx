import { Radar, Snowflake } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { catchUp, type Scan, type Scope, startScan, useScan } from '#web/api/survey.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState } from '#web/ui/state.tsx';
import { ScanControls, ScanProgress } from './scan-controls.tsx';
import { ScanNotices } from './scan-notices.tsx';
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
  const navigate = useNavigate();
  const actions = (
    <>
      {scan && <ScanControls scan={scan} />}
      {namespace && (
        <PermittedButton
          context={context}
          needs={[]}
          onClick={() => void navigate('?freeze', { replace: true })}
        >
          <Snowflake />
          Freeze…
        </PermittedButton>
      )}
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
  const [secrets, setSecrets] = useState(false);
  return (
    <EmptyState
      icon={Radar}
      title={`Survey all of ${context}?`}
      action={
        <div className={styles.offer}>
          <Button variant="primary" onClick={() => startScan({ context }, secrets)}>
            Scan the whole cluster
          </Button>
          <Checkbox checked={secrets} onChange={setSecrets}>
            Include Secrets
          </Checkbox>
        </div>
      }
    >
      The scan lists the metadata of each kind, a page at a time, and writes nothing. You can cancel it. For a
      lighter one, choose a namespace.
    </EmptyState>
  );
}
