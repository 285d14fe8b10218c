import type { ReactNode } from 'react';
import { Notice } from '#web/ui/notice.tsx';

export function Outdated({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Notice tone="warn" title="This may be out of date.">
        {error.message}
      </Notice>
    )
  );
}
