import type { Tool } from '#core/reconcilers/tool.ts';
import { bundle } from './bundle.ts';
import { gitRepo } from './git-repo.ts';

export const fleet: Tool = {
  marks: ['objectset.rio.cattle.io/id', 'objectset.rio.cattle.io/hash', 'objectset.rio.cattle.io/applied'],
  reconcilers: [bundle, gitRepo],
  managers: [
    { manager: 'fleetagent', name: 'Fleet', about: 'Fleet deploys this from a Bundle.', reconciles: true },
    {
      manager: 'fleet',
      name: 'Fleet GitRepo',
      about: 'Fleet builds this Bundle from Git.',
      reconciles: true,
    },
  ],
  switches: [
    {
      id: 'fleet',
      kind: 'stop',
      kinds: { 'fleet.cattle.io': ['GitRepo', 'Bundle', 'Cluster'] },
      field: '/spec/paused',
      value: true,
      flowsDown: true,
      effect: 'Fleet stops deploying updates.',
    },
  ],
};
