import { useEffect, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { keyPrefix } from '#core/draft/stored.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { claimSlot, type DraftSlot } from './draft-slot.ts';

/** Undefined while it is looked for. Null for a Secret, and where the browser stores nothing. */
export function useDraftSlot(context: string, ref: ObjectRef): DraftSlot | null | undefined {
  const prefix = isSecret(ref) ? undefined : keyPrefix(context, ref);
  const [claimed, setClaimed] = useState<{ prefix: string; slot: DraftSlot | null }>();
  useEffect(() => {
    if (prefix === undefined) return undefined;
    const leaving = new AbortController();
    void claimSlot(prefix, leaving.signal)
      .catch(() => null)
      .then((slot) => leaving.signal.aborted || setClaimed({ prefix, slot }));
    return () => leaving.abort();
  }, [prefix]);
  if (prefix === undefined) return null;
  return claimed?.prefix === prefix ? claimed.slot : undefined;
}
