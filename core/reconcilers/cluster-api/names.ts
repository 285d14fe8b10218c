import type { Names } from '#core/reconcilers/tool.ts';

export const MANAGER = 'capi-topology';

export const clusterApiNames: Names = {
  managers: [
    {
      manager: MANAGER,
      name: 'Cluster API topology',
      about: "Cluster API generates this from the Cluster's topology and class.",
      reconciles: true,
    },
  ],
  sidebar: { 'Cluster API': ['Cluster.cluster.x-k8s.io', 'Machine.cluster.x-k8s.io'] },
};
