import type { Names } from '#core/reconcilers/tool.ts';

export const kubernetesNames: Names = {
  managers: [
    {
      manager: 'kube-controller-manager',
      name: 'Kubernetes',
      about: 'One of the controllers built into Kubernetes.',
    },
  ],
};
