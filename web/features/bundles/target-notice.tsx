import type { ReactNode } from 'react';
import type { Progress } from '#core/bundle/progress.ts';
import { namespacesOf } from '#core/bundle/target.ts';
import { listOf } from '#core/words.ts';
import { Notice } from '#web/ui/notice.tsx';

/** Where a run writes, with a warning if that is not only the `namespace` in the header. */
export function TargetNotice({ progress, namespace }: { progress: Progress; namespace: string }): ReactNode {
  const namespaces = namespacesOf([...progress.objects.values()]);
  const { record } = progress.done ?? {};
  if (namespaces.length === 0 && !record) return null;
  return (
    <Notice tone={namespaces.some((each) => each !== namespace) ? 'warn' : 'neutral'}>
      {namespaces.length > 0 && (
        <>
          The objects are in the {namespaces.length > 1 ? 'namespaces' : 'namespace'}{' '}
          <strong>{listOf(namespaces)}</strong>.{' '}
        </>
      )}
      {record && (
        <>
          The bundle’s record is the ConfigMap {record.name} in <strong>{record.namespace}</strong>.
        </>
      )}
    </Notice>
  );
}
