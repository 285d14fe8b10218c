import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { startKadastre } from '../e2e/kadastre.ts';

/** A control plane and a Kadastre of their own. Controllers would spend both cores on the thousands of new objects. */
export async function startQuietCluster(flags: string[] = []) {
  const plane = await startControlPlane(console.error, { controllers: false, flags });
  const kadastre = startKadastre(['--kubeconfig', plane.kubeconfig]);
  const link = await kadastre.printed('stdout', /(http\S+)/);
  return { plane, kadastre, link, stop: () => kadastre.stop().then(() => plane.stop()) };
}
