import type { ReactNode } from 'react';
import { useContextInfo } from '#web/api/session.ts';
import { Notice } from '#web/ui/notice.tsx';

/** For a dialog that is itself a question, and so takes the place of a protected context's own. */
export function ProtectedNotice({ context }: { context: string }): ReactNode {
  return (
    useContextInfo(context).protected && (
      <Notice tone="bad" title={`${context} is protected.`}>
        You will not be asked again.
      </Notice>
    )
  );
}
