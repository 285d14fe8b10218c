import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { findKind } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { DeleteDialog } from './delete-dialog.tsx';

/** The confirmation is open while the URL has `?delete`. */
export function DeleteButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const [params, setParams] = useSearchParams();
  const resource = findKind(useDiscovery(context).data?.resources ?? [], objectRef);
  if (resource?.verbs.includes('delete') === false) return null;
  return (
    <>
      <PermittedButton
        context={context}
        needs={[{ ...objectRef, verb: 'delete' }]}
        hint="Delete…"
        iconOnly
        aria-label="Delete…"
        onClick={() => setParams('delete', { replace: true })}
      >
        <Trash2 />
      </PermittedButton>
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
