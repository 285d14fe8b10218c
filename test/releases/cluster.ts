import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { installClusterApiSamples } from '#sandbox/samples/cluster-api.ts';
import { clusterTools } from '#test/cluster-tools.ts';

const FLUX = 'kustomize.toolkit.fluxcd.io';
export const FLUX_MANAGER = 'kustomize-controller';
export const FLUX_OPT_OUT = `${FLUX}/reconcile`;

/** The labels by which Flux marks what a Kustomization applied. */
export const appliedBy = (namespace, name) => ({ [`${FLUX}/name`]: name, [`${FLUX}/namespace`]: namespace });

/** Never with `labels: {}`: the API server drops a claim on an absent map when a pause adds the first label. */
export const kustomization = (namespace, name, { labels, ...spec } = {}) => ({
  apiVersion: `${FLUX}/v1`,
  kind: 'Kustomization',
  metadata: { namespace, name, labels },
  spec: { interval: '1h', ...spec },
});

const map = (properties) => ({ type: 'object', properties });
const FLAG = { type: 'boolean' };

function standIn(group: string, version: string, kind: string, spec: object) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [
    { name: version, served: true, storage: true, schema: { openAPIV3Schema: map({ spec }) } },
  ];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, names: { kind, plural }, scope: 'Namespaced', versions },
  };
}

const DEFINITIONS = [
  standIn(FLUX, 'v1', 'Kustomization', map({ interval: { type: 'string' }, suspend: FLAG })),
  // As before Argo CD had `automated.enabled`, so that a pause has to remove `automated`.
  standIn(
    'argoproj.io',
    'v1alpha1',
    'Application',
    map({ syncPolicy: map({ automated: map({ prune: FLAG }) }) }),
  ),
];

/**
 * The cluster in which a release is recorded and replayed. It cannot be the shared one: its definitions would clash
 * with those of other tests, and no reconciler may touch the recorded objects.
 */
export async function startCluster() {
  const plane = await startControlPlane(() => {});
  const { client, kubectl, installCrd } = clusterTools(plane.kubeconfig);
  try {
    await Promise.all([...DEFINITIONS.map(installCrd), installClusterApiSamples(client)]);
  } catch (error) {
    await plane.stop();
    throw error;
  }
  return { ...plane, kubectl };
}
