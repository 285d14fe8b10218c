import { type ControlPlaneOptions, startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { startKadastre } from '../e2e/kadastre.ts';

/** A control plane and a Kadastre of their own. Controllers would spend both cores on the thousands of new objects. */
export async function startQuietCluster(options: ControlPlaneOptions = {}) {
  const plane = await startControlPlane(console.error, { ...options, controllers: false });
  const { kubectl } = clusterTools(plane.kubeconfig);
  const kadastre = startKadastre(['--kubeconfig', plane.kubeconfig]);
  const link = await kadastre.printed('stdout', /(http\S+)/);

  /** By the API server's own count. */
  async function watchesOf(resource: string): Promise<number> {
    const gauge = new RegExp(
      `^apiserver_longrunning_requests.*resource="${resource}".*verb="WATCH".* (\\d+)$`,
      'gm',
    );
    const metrics = await kubectl(['get', '--raw', '/metrics']);
    return [...metrics.matchAll(gauge)].reduce((sum, [, count]) => sum + Number(count), 0);
  }

  return { plane, kadastre, link, kubectl, watchesOf, stop: () => kadastre.stop().then(() => plane.stop()) };
}
