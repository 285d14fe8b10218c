import { join } from 'node:path';
import { parseJson } from '#core/json/text.ts';
import { refOf } from '#core/object/identity.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { until } from '#sandbox/until.ts';
import { clusterTools } from './cluster-tools.ts';

/**
 * kube-prometheus, applied by kubectl. It gets a control plane of its own, because its APIService has
 * no backend: that breaks discovery, and the deletion of namespaces, for every other test.
 */
export async function startKubePrometheus(corpus: string) {
  const controlPlane = await startControlPlane(() => {}, { controllers: false });
  const { client, kubectl } = clusterTools(controlPlane.kubeconfig);
  const folder = join(corpus, 'kube-prometheus');
  await kubectl(['apply', '--server-side', '-f', join(folder, 'setup')]);
  // kubectl fails, and does not wait, on a definition that has no status yet.
  await until('the definitions', () => kubectl(['wait', '--for=condition=Established', 'crd', '--all']));
  const applied = parseJson(await kubectl(['apply', '--server-side', '-R', '-f', folder, '-o', 'json']));
  return { client, refs: applied.items.map(refOf), stop: () => controlPlane.stop() };
}
