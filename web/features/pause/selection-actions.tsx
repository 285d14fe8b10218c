import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BULK_LIMIT } from '#core/api/bulk-terms.ts';
import type { Selected } from '#core/api/bulk.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { toast } from '#web/ui/toast.tsx';
import type { Bulk } from './bulk-dialog.tsx';

const BulkDialog = lazyWhenIdle(async () => (await import('./bulk-dialog.tsx')).BulkDialog);

/** Pauses or resumes the objects selected in a list. Its results outlive the selection. */
export function SelectionActions({ context, refs }: { context: string; refs: Selected[] }): ReactNode {
  const [bulk, setBulk] = useState<Bulk>();
  const open = (verb: Bulk['verb']): void =>
    refs.length > BULK_LIMIT
      ? toast(`Select at most ${BULK_LIMIT} objects to ${verb} at once.`, 'warn')
      : setBulk({ verb, refs });
  return (
    <>
      {refs.length > 0 && (
        <>
          <PermittedButton context={context} needs={[]} onClick={() => open('pause')}>
            <Pause />
            Pause…
          </PermittedButton>
          <PermittedButton context={context} needs={[]} onClick={() => open('resume')}>
            <Play />
            Resume…
          </PermittedButton>
        </>
      )}
      {bulk && <BulkDialog context={context} {...bulk} onClose={() => setBulk(undefined)} />}
    </>
  );
}
