import { statSync } from 'node:fs';
import type { KubeconfigContexts } from './contexts.ts';

const POLL_MS = 500;

/**
 * Reloads the contexts once their files have changed and then rested for one look, and returns how to stop.
 * Polling sees what file events miss: a rename, a moved symlink, a folder made later, a network drive.
 */
export function followKubeconfig(
  contexts: KubeconfigContexts,
  report: (line: string) => void,
  pollMs = POLL_MS,
): () => void {
  // Unknown at first, as the files may have changed since they were read.
  let loaded: string | undefined;
  let seen: string | undefined;

  const timer = setInterval(() => {
    const previous = seen;
    seen = contexts.files.map(versionOf).join();
    if (seen !== previous || seen === loaded) return;
    loaded = seen;
    const before = contexts.problem();
    contexts.reload();
    const problem = contexts.problem();
    if (problem === before) return;
    report(problem ? `${problem}. The last good one stays in use.` : 'The kubeconfig can be read again.');
  }, pollMs).unref();
  return () => clearInterval(timer);
}

function versionOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return 'absent';
  }
}
