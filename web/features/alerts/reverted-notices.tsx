import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { describeRef } from '#core/object/identity.ts';
import { describeRevert } from '#core/timeline/alert-words.ts';
import { countOf } from '#core/words.ts';
import { timelineUrl } from '#web/api/links.ts';
import { ApplyAgainButton } from '#web/shared/editing/apply-again-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './alerts.module.css';

const MOST_SHOWN = 2;

interface Props {
  context: string;
  /** The page is in another context. */
  isElsewhere: boolean;
  onDismiss: (ids: string[]) => void;
}

function RevertedNotice({
  context,
  isElsewhere,
  onDismiss,
  entry,
}: Props & { entry: TimelineEntry }): ReactNode {
  const hasValues = entry.changes.some(({ withheld }) => !withheld);
  const actions = (
    <div className={styles.actions}>
      <ApplyAgainButton context={context} revert={entry} />
      <Button size="small" onClick={() => onDismiss([entry.id])}>
        Dismiss
      </Button>
    </div>
  );
  const title = `Your fix was ${hasValues ? 'reverted' : 'overwritten'}.`;
  return (
    <Notice banner tone="bad" title={title} action={actions}>
      <Link to={timelineUrl(context, entry.object)}>{describeRef(entry.object)}</Link>
      {isElsewhere && ` in ${context}`}, <Time value={entry.time} />: {describeRevert(entry)}
    </Notice>
  );
}

export function RevertedNotices({ reverted, ...props }: Props & { reverted: TimelineEntry[] }): ReactNode {
  const hidden = reverted.length - MOST_SHOWN;
  const dismissAll = (
    <Button size="small" onClick={() => props.onDismiss(reverted.map(({ id }) => id))}>
      Dismiss all
    </Button>
  );
  return (
    <>
      {reverted.slice(0, MOST_SHOWN).map((entry) => (
        <RevertedNotice key={entry.id} {...props} entry={entry} />
      ))}
      {hidden > 0 && (
        <Notice banner tone="bad" action={dismissAll}>
          And {countOf(hidden, 'more revert')}, to be shown as you deal with these.
        </Notice>
      )}
    </>
  );
}
