import type { Names } from '#core/reconcilers/tool.ts';

export const fleetNames: Names = {
  managers: [
    { manager: 'fleetagent', name: 'Fleet', about: 'Fleet deploys this from a Bundle.', reconciles: true },
    {
      manager: 'fleet',
      name: 'Fleet GitRepo',
      about: 'Fleet builds this Bundle from Git.',
      reconciles: true,
    },
  ],
};
