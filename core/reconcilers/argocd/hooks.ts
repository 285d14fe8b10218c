import type { JsonObject } from '#core/json/value.ts';
import { type Hook, hookFor } from '#core/reconcilers/hook.ts';

const PHASES = { PreSync: 'before', Sync: 'during', PostSync: 'after' } as const;

/** Its hooks have no weight: they are ordered by sync wave, as all objects are. */
export function argoCdHook(manifest: JsonObject): Hook | undefined {
  const hook = hookFor(manifest, 'argocd.argoproj.io/hook', 'Argo CD', PHASES);
  return hook && { ...hook, weight: 0, pace: 'health' };
}
