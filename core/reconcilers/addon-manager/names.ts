import type { Names } from '#core/reconcilers/tool.ts';

export const MANAGER = 'kube-addon-manager';

export const addonManagerNames: Names = {
  managers: [
    {
      manager: MANAGER,
      name: 'Add-on manager',
      about: "The cluster's provider applies this from a file on the control plane.",
      reconciles: true,
    },
  ],
};
