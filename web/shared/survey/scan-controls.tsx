import { RefreshCw, Snowflake, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { cancelScan, type Scan, type Scope, startScan } from '#web/api/survey.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './scan.module.css';
import { countOf } from '#core/words.ts';

export function ScanControls({ scan, size }: { scan: Scan; size?: 'small' }): ReactNode {
  const { state, survey, progress, secrets } = scan;
  const running = state === 'running';
  return (
    <div className={styles.controls}>
      <span className={styles.quiet}>
        {running && 'Scanning…'}
        {running &&
          progress.startedAt &&
          ` ${progress.kindsDone} of ${countOf(progress.kinds, 'kind')}, ${countOf(progress.objects, 'object')}`}
        {!running && survey.finishedAt && (
          <>
            Scanned {countOf(survey.objects, 'object')} <Time value={survey.finishedAt} />
          </>
        )}
      </span>
      <Checkbox checked={secrets} onChange={(checked) => startScan(scan, checked)}>
        Include Secrets
      </Checkbox>
      <Button size={size} onClick={() => (running ? cancelScan(scan) : startScan(scan, secrets))}>
        {running ? <X /> : <RefreshCw />}
        {running ? 'Cancel' : 'Rescan'}
      </Button>
    </div>
  );
}

/** The whole cluster is scanned only on request. */
export function ScanClusterButton({ context }: Scope): ReactNode {
  const [secrets, setSecrets] = useState(false);
  return (
    <div className={styles.controls}>
      <Button onClick={() => startScan({ context }, secrets)}>Scan the whole cluster</Button>
      <Checkbox checked={secrets} onChange={setSecrets}>
        Include Secrets
      </Checkbox>
    </div>
  );
}

/** Opens the dialog of the namespace's freeze. */
export function FreezeButton({ context, namespace }: Scope): ReactNode {
  const navigate = useNavigate();
  if (!namespace) return null;
  return (
    <PermittedButton context={context} needs={[]} onClick={() => void navigate('?freeze', { replace: true })}>
      <Snowflake />
      Freeze…
    </PermittedButton>
  );
}
