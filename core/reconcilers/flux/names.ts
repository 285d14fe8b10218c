import type { Names } from '#core/reconcilers/tool.ts';

export const fluxNames: Names = {
  managers: [
    {
      manager: 'kustomize-controller',
      name: 'Flux',
      about: 'Flux applies this from its source, through a Kustomization.',
      reconciles: true,
      colour: 1,
    },
    {
      manager: 'helm-controller',
      name: 'Flux Helm',
      about: 'Flux installs this from a chart, through a HelmRelease.',
      reconciles: true,
      colour: 6,
    },
    {
      manager: 'flux-operator',
      name: 'Flux Operator',
      about: 'The Flux Operator applies this, through a ResourceSet or a FluxInstance.',
      reconciles: true,
    },
    {
      manager: 'source-controller',
      name: 'Flux source',
      about: 'The part of Flux that fetches repositories and charts.',
    },
    {
      manager: 'flux',
      name: 'flux CLI',
      about: 'Someone ran the flux command, for example to suspend or reconcile.',
      person: true,
    },
  ],
  sidebar: { Flux: ['Kustomization.kustomize.toolkit.fluxcd.io', 'HelmRelease.helm.toolkit.fluxcd.io'] },
};
