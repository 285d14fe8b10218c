import type { ReactNode } from 'react';
import type { Timeline } from '#core/api/timeline.ts';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';

/** Says why a change may be missing from a timeline. */
export function TimelineNotices({
  timeline,
  error,
}: {
  timeline?: Timeline;
  error: Error | null;
}): ReactNode {
  return (
    <>
      {error && (
        <Notice tone="warn" title="Changes may be missing.">
          {error.message}
        </Notice>
      )}
      <Warnings of={timeline?.warnings} />
      {timeline && <UnreadNotice unread={timeline.unread} />}
    </>
  );
}
