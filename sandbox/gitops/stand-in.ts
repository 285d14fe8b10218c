import { dig, type JsonObject, numberAt } from '#core/json/value.ts';
import { annotationOf, refOf, uidOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { follow, type Runtime, runController } from '../controller.ts';
import { installCrd } from '../crds.ts';
import { DEFINITIONS } from './definitions.ts';
import { prune } from './inventory.ts';
import { FLUX_GROUP, REQUESTED_AT } from './names.ts';
import { intervalOf } from './passes.ts';
import { reconcile } from './reconcile.ts';
import { configMapSource } from './repository.ts';
import type { Artifact, Source } from './source.ts';

const KUSTOMIZATIONS = { apiVersion: `${FLUX_GROUP}/v1`, kind: 'Kustomization' };

/** Installs Flux's kinds, and reconciles each Kustomization whose "Git" is a ConfigMap. */
export async function runGitOpsStandIn(runtime: Runtime): Promise<void> {
  const { client } = runtime;
  await Promise.all(DEFINITIONS.map((crd) => installCrd(client, crd, 'gitops-stand-in')));
  reconcileFrom(runtime, configMapSource(client));
}

/** Stands in for Flux's kustomize-controller. Like Flux, it does not watch the objects that it applies. */
export function reconcileFrom(runtime: Runtime, source: Source): void {
  const { client } = runtime;
  const kustomizations = { ...KUSTOMIZATIONS, namespace: source.objects.namespace };
  const passes = new Map<string, { cause: string; nextAt: number }>();

  const controller = runController(runtime, kustomizations, async (seen, deleted) => {
    if (deleted) passes.delete(uidOf(seen));
    const kustomization = deleted ? seen : await getObject(client, refOf(seen));
    if (uidOf(kustomization) !== uidOf(seen) || dig(kustomization, 'spec', 'suspend') === true)
      return undefined;
    const artifact = await source.artifactOf(kustomization);
    if (!artifact) return undefined;
    if (deleted) {
      await prune(client, kustomization, []);
      return undefined;
    }

    const cause = causeOf(kustomization, artifact);
    const last = passes.get(uidOf(seen));
    if (last?.cause === cause && Date.now() < last.nextAt) return last.nextAt - Date.now();
    await reconcile(client, kustomization, artifact);
    const interval = intervalOf(kustomization);
    passes.set(uidOf(seen), { cause, nextAt: Date.now() + interval });
    return interval;
  });
  void follow(runtime, source.objects, () => controller.revisitAll());
}

/** Changes with each of the things that start a pass before its time: the spec, a request, a commit. */
function causeOf(kustomization: JsonObject, { revision }: Artifact): string {
  const generation = numberAt(kustomization, 'metadata', 'generation');
  return [generation, annotationOf(kustomization, REQUESTED_AT), revision].join();
}
