import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Change, EditRequest } from '#core/api/edit.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { describePath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { previewRemoval } from './actions.ts';
import styles from './survey.module.css';

interface Props {
  context: string;
  finding: ManualFinding;
  field: ManualField;
  onClose: () => void;
}

export function RemoveDialog({ context, finding, field, onClose }: Props): ReactNode {
  const { ref } = finding;
  const name = describePath(field.path);
  const { data: preview, error } = useQuery({
    queryKey: ['removal', context, finding.uid, field.path],
    queryFn: () => previewRemoval(context, finding, field),
    // What is written must be what was read here.
    staleTime: Infinity,
    gcTime: 0,
  });
  const removal = useMutation({
    mutationFn: (body: EditRequest) => call(context, 'POST /object/edit', { query: ref, body }),
    onSuccess() {
      toast(`Removed ${name} from ${ref.name} in ${context}.`);
      onClose();
    },
  });
  const failure = error ?? removal.error;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        context={context}
        needs={[{ ...ref, verb: 'patch' }]}
        variant="danger"
        disabled={!preview?.changes.length}
        busy={removal.isPending}
        action={`Remove ${name} from ${describeRef(ref)}`}
        onWrite={() => preview && removal.mutate(preview.request)}
      >
        Remove
      </WriteButton>
    </>
  );
  return (
    <WriteDialog
      context={context}
      title={`Remove a field from ${describeRef(ref)}`}
      actions={actions}
      onClose={onClose}
    >
      {!preview && !error && <LoadingState label={`Checking with ${context}…`} />}
      {preview && (
        <p className={styles.quiet}>
          Checked by {context}.{' '}
          {preview.changes.length > 0 ? 'Nothing is written yet.' : 'It would change nothing.'}
        </p>
      )}
      {preview?.changes.map((change) => (
        <Previewed key={change.id} change={change} />
      ))}
      <Warnings of={preview?.warnings} />
      {failure && <Notice tone="bad">{failure.message}</Notice>}
    </WriteDialog>
  );
}

function Previewed({ change }: { change: Change }): ReactNode {
  const { path, before, after, note, takenFrom, forecast } = change;
  return (
    <div className={styles.change}>
      <code>{describePath(path)}</code>
      <ValueDiff before={before} after={after} />
      <p className={styles.quiet}>
        {takenFrom.length > 0 && `Held by ${ownerNames(takenFrom).join(', ')}.`} {note} {forecast.reason}
      </p>
    </div>
  );
}
