import type { Names } from '#core/reconcilers/tool.ts';

export const autoscalersNames: Names = {
  managers: [
    {
      manager: 'kube-controller-manager',
      name: 'autoscaler',
      about: 'A HorizontalPodAutoscaler, which sets the replicas to follow load.',
      subresource: 'scale',
      reconciles: true,
      colour: 2,
      onlyField: '/spec/replicas',
      onlySwitch: 'keda',
    },
  ],
};
