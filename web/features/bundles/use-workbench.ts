import { useState } from 'react';
import type { BundleFile, BundleOptions } from '#core/api/bundle.ts';

export interface OpenFile extends BundleFile {
  /** Typed in, so that this text exists nowhere else. */
  edited?: boolean;
}

export interface Workbench {
  files: OpenFile[];
  options: BundleOptions;
}

export const BLANK: Workbench = { files: [{ name: 'pasted.yaml', text: '' }], options: {} };

/** In memory only, since manifests may hold a Secret's values. */
const byContext = new Map<string, Workbench>();

export const hasText = ({ files }: Pick<Workbench, 'files'>): boolean =>
  files.some(({ text }) => text.trim() !== '');

addEventListener('beforeunload', (event) => {
  if ([...byContext.values()].some(hasText)) event.preventDefault();
});

/** What is to be applied, which is still there when the user looks something up and comes back. */
export function useWorkbench(context: string): [Workbench, (change: Partial<Workbench>) => void] {
  const [bench, setBench] = useState(byContext.get(context) ?? BLANK);
  function change(part: Partial<Workbench>): void {
    const next = { ...(byContext.get(context) ?? BLANK), ...part };
    byContext.set(context, next);
    setBench(next);
  }
  return [bench, change];
}
