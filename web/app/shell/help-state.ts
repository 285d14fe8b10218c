import { useSyncExternalStore } from 'react';

const DISMISSED = 'kadastre.guide-dismissed';

/** The help that is on show. The browser remembers a dismissed guide. */
let shown = { guide: localStorage.getItem(DISMISSED) === null, shortcuts: false };
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** It stays for now, and does not start over at the next visit. */
export const finishGuide = (): void => localStorage.setItem(DISMISSED, 'true');

export function showHelp(change: Partial<typeof shown>): void {
  shown = { ...shown, ...change };
  if (change.guide === false) localStorage.setItem(DISMISSED, 'true');
  if (change.guide) localStorage.removeItem(DISMISSED);
  for (const listener of listeners) listener();
}

export function useHelp(): typeof shown {
  return useSyncExternalStore(subscribe, () => shown);
}
