import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { jobName } from '#core/actions/job.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { openUrl } from '#web/api/links.ts';
import { objectKey } from '#web/api/object.ts';
import { leavesDoubt, useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast, toastWarnings } from '#web/ui/toast.tsx';
import type { ActionProps } from './action-form.tsx';
import styles from './actions.module.css';
import { toRun } from './offers.ts';

export function RunDialog({ context, objectRef: query, onClose }: ActionProps): ReactNode {
  // One name for as long as the dialog is open, so that trying again makes no second Job.
  const [name] = useState(() => jobName(query.name));
  const { data, error, refetch } = useQuery({
    queryKey: [...objectKey(context, query), 'run', name],
    queryFn: ({ signal }) =>
      call(context, 'POST /object/run', { query, body: { name, dryRun: true }, signal }),
    gcTime: 0,
  });
  const write = useWrite({
    action: `run ${describeRef(query)} in ${context}`,
    send: (reviewed: string) =>
      call(context, 'POST /object/run', { query, body: { name, reviewed } }).catch(
        async (failure: unknown) => {
          await refetch();
          throw failure;
        },
      ),
    announce(run) {
      toast(`Made ${nameOf(run.job)} in ${context}.`, 'good', {
        label: 'Open',
        to: openUrl(context, run.job),
      });
      toastWarnings(run);
    },
    onSuccess: onClose,
    showsFailure: () => true,
  });
  const preview = error ? undefined : data;

  return (
    <WriteDialog
      context={context}
      title={`Run now: ${describeRef(query)}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <WriteButton
            context={context}
            needs={[toRun(query)]}
            action={`Run ${describeRef(query)}`}
            variant="primary"
            aria-disabled={!preview}
            busy={write.isPending}
            onWrite={() => preview && write.mutate(preview.digest)}
          >
            Run now
          </WriteButton>
        </>
      }
    >
      {write.error && (
        <Notice
          tone="bad"
          title={leavesDoubt(write.error) ? 'The Job was not confirmed.' : 'No Job was made.'}
        >
          {write.error.message}
        </Notice>
      )}
      {preview ? (
        <>
          <p>
            This makes the Job <strong>{name}</strong>. The schedule stays as it is.
          </p>
          <ul className={styles.brief}>
            {preview.images.map(({ container, image }) => (
              <li key={container}>
                {container}: {image}
              </li>
            ))}
          </ul>
          <Warnings of={preview.warnings} />
        </>
      ) : error ? (
        error.message !== write.error?.message && <Notice tone="bad">{error.message}</Notice>
      ) : (
        <LoadingState label={`Checking with ${context}…`} />
      )}
    </WriteDialog>
  );
}
