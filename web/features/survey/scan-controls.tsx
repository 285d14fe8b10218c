import { RefreshCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cancelScan, type Scan, startScan } from '#web/api/survey.ts';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './survey.module.css';
import { countOf } from '#core/words.ts';

export function ScanControls({ scan }: { scan: Scan }): ReactNode {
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
      <Button onClick={() => (running ? cancelScan(scan) : startScan(scan, secrets))}>
        {running ? <X /> : <RefreshCw />}
        {running ? 'Cancel' : 'Rescan'}
      </Button>
    </div>
  );
}

/** The rule under the header, which fills as the scan goes. */
export function ScanProgress({ scan }: { scan?: Scan }): ReactNode {
  return (
    <div className={styles.rule}>
      {scan?.state === 'running' && (
        <progress aria-label="Scan" value={scan.progress.kindsDone} max={scan.progress.kinds || 1} />
      )}
    </div>
  );
}
