import { dig, type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf, refOf, uidOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { follow, type Runtime, runController } from '../controller.ts';
import { installCrd } from '../crds.ts';
import { DEFINITIONS } from './definitions.ts';
import { prune } from './inventory.ts';
import { FLUX_GROUP, REQUESTED_AT, STAND_IN_LABEL } from './names.ts';
import { reconcile } from './reconcile.ts';
import { repositoryOf, revisionOf } from './repository.ts';

const KUSTOMIZATIONS = { apiVersion: `${FLUX_GROUP}/v1`, kind: 'Kustomization' };
const REPOSITORIES = { apiVersion: 'v1', kind: 'ConfigMap', labelSelector: `${STAND_IN_LABEL}=true` };
const MS_BY_UNIT: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const SHORTEST_INTERVAL_MS = 200;

/** Stands in for Flux's kustomize-controller. Like Flux, it does not watch the objects that it applies. */
export async function runGitOpsStandIn(runtime: Runtime): Promise<void> {
  const { client } = runtime;
  await Promise.all(DEFINITIONS.map((crd) => installCrd(client, crd, 'gitops-stand-in')));
  const passes = new Map<string, { cause: string; nextAt: number }>();

  const controller = runController(runtime, KUSTOMIZATIONS, async (seen, deleted) => {
    if (deleted) passes.delete(uidOf(seen));
    const kustomization = deleted ? seen : await getObject(client, refOf(seen));
    if (uidOf(kustomization) !== uidOf(seen) || dig(kustomization, 'spec', 'suspend') === true)
      return undefined;
    const repository = await repositoryOf(client, kustomization);
    if (!repository) return undefined;
    if (deleted) {
      await prune(client, kustomization, []);
      return undefined;
    }

    const cause = causeOf(kustomization, repository);
    const last = passes.get(uidOf(seen));
    if (last?.cause === cause && Date.now() < last.nextAt) return last.nextAt - Date.now();
    await reconcile(client, kustomization, repository);
    const interval = intervalOf(kustomization);
    passes.set(uidOf(seen), { cause, nextAt: Date.now() + interval });
    return interval;
  });
  void follow(runtime, REPOSITORIES, () => controller.revisitAll());
}

/** Changes with each of the things that start a pass before its time: the spec, a request, a commit. */
function causeOf(kustomization: JsonObject, repository: JsonObject): string {
  const generation = numberAt(kustomization, 'metadata', 'generation');
  return [generation, annotationOf(kustomization, REQUESTED_AT), revisionOf(repository)].join();
}

function intervalOf(kustomization: JsonObject): number {
  const parts = (stringAt(kustomization, 'spec', 'interval') ?? '10m').matchAll(/([\d.]+)(ms|s|m|h)/g);
  const total = [...parts].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (MS_BY_UNIT[unit] ?? 0),
    0,
  );
  return Math.max(total, SHORTEST_INTERVAL_MS);
}
