import { type ReactNode, useEffect, useEffectEvent, useId } from 'react';
import { jobName } from '#core/actions/job.ts';
import type { Selected } from '#core/api/bulk.ts';
import { isFailure } from '#core/api/failure.ts';
import { isObject, type JsonObject } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';
import { type BulkReviewRequest, openBulkReview } from '#web/shared/bulk/open-bulk-review.tsx';
import { TextArea } from '#web/ui/input.tsx';
import { FormDialog, type FormProps } from './form-dialog.tsx';
import styles from './forms.module.css';
import { ImagesForm } from './images-form.tsx';
import { RollbackForm } from './rollback-form.tsx';
import { ScaleForm } from './scale-form.tsx';
import type { Chosen } from './selection-menu.tsx';

interface Typing {
  partial: string;
  onType: (partial: string) => void;
}

/** An action with nothing to ask goes straight to its review. */
function Review({ request, onClose }: { request: BulkReviewRequest; onClose: () => void }): ReactNode {
  const review = useEffectEvent(() => {
    onClose();
    openBulkReview(request);
  });
  useEffect(() => review(), []);
  return null;
}

function readPartial(text: string): { merge?: JsonObject; problem?: string } {
  if (text.trim() === '') return {};
  try {
    const merge = readYaml(text);
    return isObject(merge)
      ? { merge }
      : { problem: 'Start from the top of a manifest, such as metadata: or spec:.' };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { problem: error.message };
  }
}

function MergeForm({ partial, onType, ...props }: FormProps & Typing): ReactNode {
  const id = useId();
  const { merge, problem } = readPartial(partial);
  return (
    <FormDialog {...props} title="Edit fields" change={merge && { objects: props.refs, change: { merge } }}>
      <label htmlFor={id} className={styles.field}>
        Part of a manifest
        <TextArea
          id={id}
          rows={10}
          spellCheck={false}
          placeholder={'metadata:\n  labels:\n    team: shop'}
          value={partial}
          aria-invalid={!!problem}
          onChange={(event) => onType(event.target.value)}
        />
      </label>
      <output className={styles.muted}>
        {problem ??
          'It is merged into each object. List items match by their keys, such as a container’s name, and null deletes a field.'}
      </output>
    </FormDialog>
  );
}

/** Each Job has its name from the start, so that sending it again makes no second one. */
const withJob = (ref: Selected): Selected & { job: string } => ({ ...ref, job: jobName(ref.name) });

/** Asks what an action on a selection needs to know. It closes as it hands over to the review. */
export function SelectionForm({ action, partial, onType, ...props }: Chosen & FormProps & Typing): ReactNode {
  const { context, refs: objects, onClose } = props;
  switch (action) {
    case 'restart':
      return (
        <Review
          request={{ context, title: 'Restart', objects, change: { restart: true } }}
          onClose={onClose}
        />
      );
    case 'rollback':
      return <RollbackForm {...props} />;
    case 'run':
      return (
        <Review
          request={{ context, title: 'Run now', objects: objects.map(withJob), runs: true }}
          onClose={onClose}
        />
      );
    case 'scale':
      return <ScaleForm {...props} />;
    case 'set-image':
      return <ImagesForm {...props} />;
    case 'merge':
      return <MergeForm {...props} partial={partial} onType={onType} />;
  }
}
