import { type ReactNode, useId } from 'react';
import type { BulkChangeRequest, Selected } from '#core/api/bulk.ts';
import { countOf } from '#core/words.ts';
import { openBulkReview } from '#web/shared/bulk/open-bulk-review.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import styles from './forms.module.css';

export interface FormProps {
  context: string;
  refs: Selected[];
  onClose: () => void;
}

interface Props extends FormProps {
  title: string;
  /** Absent while the form gives none. */
  change?: Pick<BulkChangeRequest, 'objects' | 'change'>;
  children: ReactNode;
}

/** The form before the review of a selection. It writes nothing. */
export function FormDialog({ context, refs, title, change, onClose, children }: Props): ReactNode {
  const form = useId();
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" disabled={!change}>
        Review…
      </Button>
    </>
  );
  return (
    <Dialog title={`${title}: ${countOf(refs.length, 'object')}`} actions={actions} onClose={onClose}>
      <form
        id={form}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          if (!change) return;
          onClose();
          openBulkReview({ context, title, ...change });
        }}
      >
        {children}
      </form>
    </Dialog>
  );
}
