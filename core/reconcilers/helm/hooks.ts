import type { JsonObject } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { type Hook, hookFor } from '#core/reconcilers/hook.ts';

/** Rendered manifests do not say whether this is an install or an upgrade, so the hooks of both count. */
const PHASES = {
  'crd-install': 'before',
  'pre-install': 'before',
  'pre-upgrade': 'before',
  'post-install': 'after',
  'post-upgrade': 'after',
} as const;

export function helmHook(manifest: JsonObject): Hook | undefined {
  const hook = hookFor(manifest, 'helm.sh/hook', 'Helm', PHASES);
  // Helm takes a weight that is no whole number for 0.
  const weight = Number(annotationOf(manifest, 'helm.sh/hook-weight'));
  return hook && { ...hook, weight: Number.isInteger(weight) ? weight : 0, pace: 'turns' };
}
