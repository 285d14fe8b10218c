import type { Names } from '#core/reconcilers/tool.ts';

export const MANAGER = 'helm';

export const helmNames: Names = {
  managers: [
    {
      manager: MANAGER,
      name: 'Helm',
      about: 'Helm set this when it installed or upgraded a release.',
      reconciles: true,
      colour: 11,
    },
  ],
};
