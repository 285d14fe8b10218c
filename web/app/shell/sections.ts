import type { Resource } from '#core/api/discovery.ts';
import { kindsNamed } from '#core/object/kind-names.ts';
import { NAMES } from '#core/reconcilers/names.ts';

const COMMON_KINDS = {
  Workloads: ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'CronJob.batch', 'Job.batch', 'Pod'],
  Config: ['ConfigMap', 'Secret', 'HorizontalPodAutoscaler.autoscaling'],
  Network: ['Service', 'Ingress.networking.k8s.io', 'HTTPRoute.gateway.networking.k8s.io'],
  ...Object.fromEntries(NAMES.flatMap(({ sidebar = {} }) => Object.entries(sidebar))),
  Cluster: ['Node', 'Namespace', 'CustomResourceDefinition.apiextensions.k8s.io'],
};

export interface Section {
  title: string;
  resources: Resource[];
}

/** The common kinds among those that a cluster serves. */
export function sectionsOf(served: Resource[]): Section[] {
  return Object.entries(COMMON_KINDS)
    .map(([title, names]) => ({ title, resources: kindsNamed(served, names) }))
    .filter(({ resources }) => resources.length > 0);
}

export function commonKindsFirst(served: Resource[]): Resource[] {
  return [...new Set([...sectionsOf(served).flatMap(({ resources }) => resources), ...served])];
}
