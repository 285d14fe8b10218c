import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { type Draft, isBehind, shownBase } from '#core/draft/draft.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { inWorker } from './in-worker.ts';
import { yamlWorker } from './yaml-worker.ts';
import { saveFile } from '#web/ui/save-file.ts';
import { toast } from '#web/ui/toast.tsx';

/** A text, and the one that it was made from. */
export interface Revision {
  text: string;
  base: Pick<ObjectView, 'uid' | 'yaml' | 'shape'>;
}

/** A draft is exported on top of the object as it is now, which is what Apply would leave. */
async function revisionOfDraft(draft: Draft): Promise<Revision> {
  const behind = isBehind(draft);
  const { uid, yaml, shape } = behind ? draft.live : shownBase(draft.base, draft.revealed);
  return { text: behind ? await yamlWorker.textOnLive(draft, []) : draft.text, base: { uid, yaml, shape } };
}

export function revisionOfEdit({ uid, undo }: StoredEdit, { shape }: ObjectView): Revision {
  return { text: undo.written, base: { uid, yaml: undo.earlier.yaml, shape } };
}

/** Sends a revision to the clipboard or to a file, and says how that went. */
export async function sendExport(
  verb: 'Copied' | 'Downloaded',
  form: 'manifest' | 'patch',
  ref: ObjectRef,
  source: Revision | Draft,
): Promise<void> {
  const file = `${ref.kind.toLowerCase()}-${ref.name}${form === 'patch' ? '.patch' : ''}.yaml`;
  try {
    const { text, base } = 'live' in source ? await revisionOfDraft(source) : source;
    const exported = await inWorker((jobs) => jobs[form](text, base));
    if (verb === 'Copied') await navigator.clipboard.writeText(exported);
    else saveFile(file, exported, 'application/yaml');
    const what = form === 'patch' ? 'patch, for a kustomization.yaml' : form;
    toast(`${verb} the ${what}.${isSecret(ref) ? ' The Secret’s values stay hidden.' : ''}`);
  } catch (error) {
    toast(`Not ${verb.toLowerCase()}. ${error instanceof Error ? error.message : ''}`, 'bad');
  }
}
