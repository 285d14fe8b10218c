import type { ReactNode } from 'react';
import { Button } from '#web/ui/button.tsx';
import styles from './bulk.module.css';
import type { BulkWrite } from './use-bulk.ts';

/** How a run goes, with Stop. In the footer, that could appear under the second click of a double click on Apply. */
export function RunProgress({ write, children }: { write: BulkWrite; children: ReactNode }): ReactNode {
  return (
    <div className={styles.progress}>
      <output>{children}</output>
      {write.isPending && (
        <Button size="small" aria-disabled={!write.stop} onClick={write.stop}>
          {write.stop ? 'Stop' : 'Stopping…'}
        </Button>
      )}
    </div>
  );
}
