import type { BundleObject } from '#core/api/bundle.ts';
import type { JsonObject } from '#core/json/value.ts';
import { withName } from '#core/lifecycle/new-object.ts';
import { refOf } from '#core/object/identity.ts';
import type { Hook } from '#core/reconcilers/hook.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';
import { idOf } from './members.ts';
import type { BundleDocument } from './read.ts';

export const hookOf = (manifest: JsonObject): Hook | undefined =>
  TOOLS.map((tool) => tool.hookOf?.(manifest)).find(Boolean);

/** Sets aside the hooks that an apply must not run, and names those that have only a `generateName`. */
export function sortOutHooks(documents: BundleDocument[]): {
  wanted: BundleDocument[];
  skipped: BundleObject[];
} {
  const wanted: BundleDocument[] = [];
  const skipped: BundleObject[] = [];
  for (const document of documents) {
    const hook = hookOf(document.manifest);
    const manifest = hook ? withName(document.manifest) : document.manifest;
    if (!hook || hook.phase) wanted.push({ ...document, manifest });
    else
      skipped.push({
        ...refOf(manifest),
        // A hook may have the name of an object that is applied.
        id: `${idOf(refOf(manifest))}#${skipped.length}`,
        source: document.source,
        stage: 'Hooks that are not run',
        state: 'done',
        result: 'skipped',
        notes: [`This hook (${hook.name}) is not for an install or an upgrade, so it is not applied.`],
      });
  }
  return { wanted, skipped };
}
