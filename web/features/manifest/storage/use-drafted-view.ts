import { useQuery } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { isStoredDraft, keyPrefix } from '#core/draft/stored.ts';
import { drafts, readRecords } from '#web/shared/editing/records.ts';

/** The object as a stored draft last saw it, so that the draft opens though the object cannot be read. */
export function useDraftedView(context: string, ref: ObjectRef, enabled: boolean): ObjectView | undefined {
  const prefix = keyPrefix(context, ref);
  const { data } = useQuery({
    queryKey: ['drafted-view', prefix],
    queryFn: async () => {
      const base = (await readRecords(drafts, prefix, isStoredDraft)).readable[0]?.[1].base;
      return base ? { ...base, fields: [] } : null;
    },
    enabled,
    staleTime: Infinity,
    gcTime: 0,
  });
  return data ?? undefined;
}
