import { useState } from 'react';
import { isFailure } from '#core/api/failure.ts';

/** What admission would have added to a write that was refused for it. */
export const sideEffectsOf = (error: unknown): string[] | undefined =>
  isFailure(error) ? error.details.sideEffects : undefined;

interface SideEffects {
  /** To show, and to send as `accept`. */
  shown: string[];
  /** Runs a write. If that is refused for a side effect, the effect joins those shown. */
  learnFrom: (write: unknown) => Promise<void>;
}

/** A pause or resume may write several objects, and each can have a side effect of its own. */
export function useSideEffects(foreseen: string[] = []): SideEffects {
  const [shown, show] = useState(foreseen);
  async function learnFrom(write: unknown): Promise<void> {
    try {
      await write;
    } catch (error) {
      show([...new Set([...shown, ...(sideEffectsOf(error) ?? [])])]);
      throw error;
    }
  }
  return { shown, learnFrom };
}
