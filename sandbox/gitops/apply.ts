import { dig, equal, type JsonObject, withValue } from '#core/json/value.ts';
import { refOf, resourceVersionOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { normalise } from '#core/reconcilers/flux/common.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { mergePatch } from '../writes.ts';
import { FLUX_GROUP, FLUX_MANAGER } from './names.ts';
import { findObject } from './repository.ts';
import { afterTakeover, isExempt, says, sparingIgnored } from './rules.ts';

export type Outcome = 'created' | 'configured' | 'unchanged' | 'skipped';

const FORCED = { manager: FLUX_MANAGER, force: true };
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * Brings one object back to what Git says. Unlike Flux, it never finishes a write that a pause has overtaken:
 * each write is guarded by the version that was checked, so a demonstration or a test cannot lose that race.
 */
export async function applyFromGit(
  client: ClusterClient,
  kustomization: JsonObject,
  source: JsonObject,
): Promise<Outcome> {
  const manifest = labelled(normalise(source), kustomization);
  if (isExempt(manifest)) return 'skipped';
  const live = await findObject(client, refOf(manifest));
  if (live && (isExempt(live) || says(manifest, 'ssa', 'ifnotpresent'))) return 'skipped';
  if (dig(await getObject(client, refOf(kustomization)), 'spec', 'suspend') === true) return 'skipped';
  if (!live) {
    await applyObject(client, manifest, FORCED);
    return 'created';
  }

  const merges = says(manifest, 'ssa', 'merge') || says(live, 'ssa', 'merge');
  const taken = merges ? undefined : await takeOver(client, live);
  const wanted = sparingIgnored(manifest, live, kustomization);
  const guarded = withValue(wanted, ['metadata', 'resourceVersion'], resourceVersionOf(taken ?? live));
  if (!taken) {
    const preview = await applyObject(client, guarded, { ...FORCED, dryRun: true });
    if (equal(manifestOf(preview.body), manifestOf(live))) return 'unchanged';
  }
  await applyObject(client, guarded, FORCED);
  return 'configured';
}

function labelled(manifest: JsonObject, kustomization: JsonObject): JsonObject {
  const { name, namespace } = refOf(kustomization);
  const named = withValue(manifest, ['metadata', 'labels', `${FLUX_GROUP}/name`], name);
  return withValue(named, ['metadata', 'labels', `${FLUX_GROUP}/namespace`], namespace);
}

async function takeOver(client: ClusterClient, live: JsonObject): Promise<JsonObject | undefined> {
  const managedFields = afterTakeover(live);
  if (!managedFields) return undefined;
  const metadata = {
    resourceVersion: resourceVersionOf(live),
    managedFields,
    annotations: { [LAST_APPLIED]: null },
  };
  return mergePatch(client, live, { metadata }, { manager: FLUX_MANAGER });
}
