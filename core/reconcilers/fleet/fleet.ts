import type { Tool } from '#core/reconcilers/tool.ts';
import { bundle } from './bundle.ts';
import { gitRepo } from './git-repo.ts';

export const fleet: Tool = {
  marks: ['objectset.rio.cattle.io/id', 'objectset.rio.cattle.io/hash', 'objectset.rio.cattle.io/applied'],
  reconcilers: [bundle, gitRepo],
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
