import type { Names } from '#core/reconcilers/tool.ts';

export const kappNames: Names = {
  managers: [
    {
      manager: 'kapp',
      name: 'kapp',
      about: 'kapp deploys this, by hand or for an App of kapp-controller.',
      reconciles: true,
    },
  ],
};
