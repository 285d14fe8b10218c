import type { ReactNode } from 'react';
import { useSession } from '#web/api/session.ts';
import { Notice } from '#web/ui/notice.tsx';

/** What has become of the kubeconfig since this page was opened. */
export function KubeconfigNotices({ context }: { context: string }): ReactNode {
  const { contexts = [], problem } = useSession().data ?? {};
  return (
    <>
      {problem && (
        <Notice banner tone="warn" title="Kadastre is using the last good kubeconfig.">
          {problem}
        </Notice>
      )}
      {!contexts.some(({ name }) => name === context) && (
        <Notice banner tone="warn" title={`“${context}” is no longer in your kubeconfig.`}>
          Put it back, or choose another context. What you typed on this page is kept.
        </Notice>
      )}
    </>
  );
}
