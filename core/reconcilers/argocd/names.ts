import type { Names } from '#core/reconcilers/tool.ts';

export const argoCdNames: Names = {
  managers: [
    {
      manager: 'argocd-controller',
      name: 'Argo CD',
      about: 'Argo CD applies this when it syncs an Application.',
      reconciles: true,
      colour: 7,
    },
    {
      manager: 'argocd-application-controller',
      name: 'Argo CD',
      about: 'The controller that syncs Argo CD Applications.',
    },
    {
      manager: 'argocd-applicationset-controller',
      name: 'Argo CD ApplicationSet',
      about: 'An ApplicationSet generates this.',
    },
    {
      manager: 'argocd-server',
      name: 'Argo CD user',
      about: 'Someone changed this in the Argo CD web page or CLI.',
      person: true,
    },
  ],
  sidebar: { 'Argo CD': ['Application.argoproj.io', 'ApplicationSet.argoproj.io'] },
};
