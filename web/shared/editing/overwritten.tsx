import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import { briefValue } from '#core/draft/change-lines.ts';
import type { Overwritten } from '#core/draft/overwritten.ts';
import { pathId, shortPath } from '#core/fields/path.ts';
import { countOf } from '#core/words.ts';
import { useAlerts } from '#web/api/alerts.ts';
import { Notice } from '#web/ui/notice.tsx';
import { ApplyAgainButton } from './apply-again-button.tsx';
import type { Written } from './use-apply.ts';
import { yamlWorker } from './yaml-worker.ts';

/** The fields of a write that have been changed again. */
export function useOverwritten({ changes, undo, readAt }: Written, live: ObjectView): Overwritten[] {
  // A view from before the write may still arrive, and would look like a revert.
  const hasMoved = undo && Number(live.resourceVersion) >= Number(readAt) && live.yaml !== undo.written;
  const { data } = useQuery({
    queryKey: ['overwritten', useId(), readAt, live.resourceVersion],
    queryFn: () => (hasMoved ? yamlWorker.overwrittenSince(undo.written, changes, live) : []),
    placeholderData: (last) => last,
    staleTime: Infinity,
    gcTime: 0,
  });
  return data ?? [];
}

interface Props {
  context: string;
  uid: string;
  fields: Overwritten[];
  /** Nothing is left of the write. */
  isWhole: boolean;
}

export function OverwrittenNotice({ context, uid, fields, isWhole }: Props): ReactNode {
  const ids = new Set(fields.map(({ path }) => pathId(path)));
  const revert = useAlerts({ context }).reverted?.find(
    (entry) => entry.uid === uid && entry.changes.some(({ path }) => ids.has(pathId(path))),
  );
  const [first, ...others] = fields;
  return (
    first && (
      <>
        <Notice
          tone={isWhole ? 'bad' : 'warn'}
          title={isWhole ? 'This did not last.' : 'Part of this did not last.'}
        >
          {shortPath(first.path)} is now {first.now === undefined ? 'absent' : briefValue(first.now)}
          {others.length > 0 && `, and ${countOf(others.length, 'more field')} changed`}.
        </Notice>
        {revert && <ApplyAgainButton context={context} revert={revert} />}
      </>
    )
  );
}
