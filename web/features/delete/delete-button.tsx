import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { findKind, useDiscovery } from '#web/api/discovery.ts';
import { useContextInfo } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Tooltip } from '#web/ui/tooltip.tsx';
import { DeleteDialog } from './delete-dialog.tsx';

/** The confirmation is open while the URL has `?delete`. */
export function DeleteButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const [params, setParams] = useSearchParams();
  const resource = findKind(useDiscovery(context).data?.resources ?? [], objectRef);
  if (useContextInfo(context).readOnly || resource?.verbs.includes('delete') === false) return null;
  return (
    <>
      <Tooltip content="Delete…">
        <Button iconOnly aria-label="Delete…" onClick={() => setParams('delete', { replace: true })}>
          <Trash2 />
        </Button>
      </Tooltip>
      {params.has('delete') && (
        <DeleteDialog
          context={context}
          objectRef={objectRef}
          onClose={() => setParams({}, { replace: true })}
        />
      )}
    </>
  );
}
