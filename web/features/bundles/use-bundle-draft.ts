import { useState } from 'react';
import type { BundleFile, BundleOptions } from '#core/api/bundle.ts';

export interface OpenFile extends BundleFile {
  /** Typed in, so that this text exists nowhere else. */
  edited?: boolean;
}

export interface BundleDraft {
  files: OpenFile[];
  options: BundleOptions;
}

export const BLANK: BundleDraft = { files: [{ name: 'pasted.yaml', text: '' }], options: {} };

/** In memory only, since manifests may hold a Secret's values. */
const byContext = new Map<string, BundleDraft>();

export const hasText = ({ files }: Pick<BundleDraft, 'files'>): boolean =>
  files.some(({ text }) => text.trim() !== '');

addEventListener('beforeunload', (event) => {
  if ([...byContext.values()].some(hasText)) event.preventDefault();
});

/** What is to be applied, which is still there when the user looks something up and comes back. */
export function useBundleDraft(context: string): [BundleDraft, (change: Partial<BundleDraft>) => void] {
  const [draft, setBench] = useState(byContext.get(context) ?? BLANK);
  function change(part: Partial<BundleDraft>): void {
    const next = { ...(byContext.get(context) ?? BLANK), ...part };
    byContext.set(context, next);
    setBench(next);
  }
  return [draft, change];
}
