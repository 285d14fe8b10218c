import type { Names } from '#core/reconcilers/tool.ts';

/** The name of the server's Node follows. */
export const MANAGER_PREFIX = 'deploy@';

export const k3sNames: Names = {
  managers: [
    {
      manager: MANAGER_PREFIX,
      isPrefix: true,
      name: 'k3s add-on',
      about: 'k3s or RKE2 applies this from a manifest file on a server.',
      reconciles: true,
    },
  ],
};
