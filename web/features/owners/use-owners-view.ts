import { useState } from 'react';
import { useSearchParams } from 'react-router';
import type { TreeFilter } from '#core/owners/tree.ts';

export interface OwnersView extends TreeFilter {
  raw?: boolean;
}

/** Mirrored in the URL, and not read back from it: a router's update comes too late for typing. */
export function useOwnersView(): [OwnersView, (change: Partial<OwnersView>) => void] {
  const [params, setParams] = useSearchParams();
  const [view, setView] = useState<OwnersView>({
    search: params.get('q') ?? '',
    owner: params.get('owner') ?? undefined,
    raw: params.has('raw'),
  });
  function update(change: Partial<OwnersView>): void {
    const next = { ...view, ...change };
    const { search, owner, raw } = next;
    setView(next);
    setParams(
      { ...(search && { q: search }), ...(owner && { owner }), ...(raw && { raw: '1' }) },
      { replace: true },
    );
  }
  return [view, update];
}
