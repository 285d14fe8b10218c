import type { NamespaceTimelineQuery, TimelineEntry } from '#core/api/timeline.ts';
import { describePath } from '#core/fields/path.ts';

type Filter = Pick<NamespaceTimelineQuery, 'manager' | 'kind' | 'field'>;

/** A field is sought in both of its spellings, `containers[api].image` and `/containers/0/image`, in any case. */
export function passes({ manager, kind, field }: Filter, entry: TimelineEntry): boolean {
  const has = (text: string): boolean => text.toLowerCase().includes(field?.toLowerCase() ?? '');
  return (
    (!manager || entry.manager === manager) &&
    (!kind || entry.object.kind.toLowerCase() === kind.toLowerCase()) &&
    (!field || entry.changes.some(({ path, pointer }) => has(pointer) || has(describePath(path))))
  );
}
