import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { listUrl } from '#web/api/links.ts';
import { refreshObject } from '#web/api/object.ts';
import { ProtectedNotice } from '#web/shared/rights/protected-notice.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import { Consequences } from './consequences.tsx';

export function DeleteDialog({
  context,
  objectRef,
  onClose,
}: {
  context: string;
  objectRef: ObjectRef;
  onClose: () => void;
}): ReactNode {
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const name = describeRef(objectRef);
  // Read once: the uid that is deleted must be that of the preview which the user saw.
  const preview = useQuery({
    queryKey: ['deletion', context, objectRef],
    queryFn: ({ signal }) => call(context, 'GET /object/deletion', { query: objectRef, signal }),
    staleTime: 'static',
    gcTime: 0,
  });
  const remove = useWrite({
    action: `delete ${name} from ${context}`,
    send: (uid: string) => call(context, 'POST /object/delete', { query: objectRef, body: { uid } }),
    announce: ({ gone }) =>
      toast(gone ? `Deleted ${name} from ${context}.` : `${name} is being deleted from ${context}.`),
    onSuccess({ gone }) {
      if (gone) void navigate(listUrl(context, objectRef, objectRef.namespace), { replace: true });
      else {
        onClose();
        void refreshObject(queryClient, context, objectRef);
      }
    },
    showsFailure: () => true,
  });
  const { data } = preview;
  const error = remove.error ?? preview.error;

  return (
    <Dialog
      title={`Delete ${name} from ${context}?`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <PermittedButton
            context={context}
            needs={[{ ...objectRef, verb: 'delete' }]}
            variant="danger"
            busy={remove.isPending}
            disabled={!data || !!data.refusal}
            onClick={() => data && remove.mutate(data.uid)}
          >
            Delete from {context}
          </PermittedButton>
        </>
      }
    >
      <ProtectedNotice context={context} />
      {preview.isPending && <LoadingState label="Finding what goes with it…" />}
      {data && (data.refusal ? <Notice tone="bad">{data.refusal}</Notice> : <Consequences preview={data} />)}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </Dialog>
  );
}
