import { useCallback, useMemo, useState } from 'react';
import type { Row } from '#core/api/socket.ts';

export interface Selection {
  /** Only rows that are shown: nothing is done to an object that a filter hides. */
  rows: Row[];
  has: (row: Row) => boolean;
  set: (rows: readonly Row[], selected: boolean) => void;
  clear: () => void;
}

export function useSelection(shown: Row[]): Selection {
  const [uids, setUids] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => (uids.size > 0 ? shown.filter(({ uid }) => uids.has(uid)) : []), [shown, uids]);
  const set = useCallback<Selection['set']>((changed, selected) => {
    setUids((earlier) => {
      const next = new Set(earlier);
      for (const { uid } of changed) next[selected ? 'add' : 'delete'](uid);
      return next;
    });
  }, []);
  return { rows, has: ({ uid }) => uids.has(uid), set, clear: () => setUids(new Set()) };
}
