import { useEffect, useEffectEvent, useState } from 'react';
import { type Draft, isDirty } from '#core/draft/draft.ts';
import type { DraftSlot } from './draft-slot.ts';

/** Storing copies the whole text, which is too much for each key press in a large object. */
const SAVE_DELAY_MS = 250;

export type Keeping = 'clean' | 'saving' | 'kept' | 'not-kept';

/** Keeps the slot in step with the draft. */
export function useKeeping(slot: DraftSlot | null, draft: Draft): Keeping {
  const { base, text, restores } = draft;
  const dirty = isDirty(draft);
  const [saved, setSaved] = useState<{ text: string; failed: boolean }>();

  const save = useEffectEvent(() => {
    const { fields: _, ...kept } = base;
    void slot
      ?.save(dirty ? { version: 1, at: new Date().toISOString(), base: kept, text, restores } : undefined)
      .then(
        () => setSaved({ text, failed: false }),
        () => setSaved({ text, failed: true }),
      );
  });
  useEffect(() => {
    if (!dirty) return undefined;
    const timer = setTimeout(() => save(), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [dirty, base, text]);
  useEffect(() => save(), [dirty]);
  useEffect(() => () => save(), []);

  if (!dirty) return 'clean';
  if (!slot || saved?.failed) return 'not-kept';
  return saved?.text === text ? 'kept' : 'saving';
}
