import type { Programs } from '#core/source/recipe.ts';
import { helmTemplate } from './helm.ts';
import { kustomizeFiles } from './kustomize.ts';
import type { OpenRemote } from './remote-base.ts';

const LIMITS = { timeoutMs: 60_000, maxBytes: 16 * 2 ** 20 };

/** The programs on PATH. Without `openRemote`, every remote base counts as not connected. */
export function realPrograms({
  openRemote,
  signal,
}: { openRemote?: OpenRemote; signal?: AbortSignal } = {}): Programs {
  const limits = { ...LIMITS, signal };
  return {
    kustomize: (files, folder) => kustomizeFiles(files, folder, limits, openRemote),
    helm: (input) => helmTemplate(input, limits),
  };
}
