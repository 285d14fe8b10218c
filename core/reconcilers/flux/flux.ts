import { annotation, label } from '#core/reconcilers/switch.ts';
import type { Tool } from '#core/reconcilers/tool.ts';
import { helmRelease } from './helm-release.ts';
import { kustomization } from './kustomization.ts';
import { fluxOperator } from './operator.ts';

export const flux: Tool = {
  marks: [
    'kustomize.toolkit.fluxcd.io/name',
    'kustomize.toolkit.fluxcd.io/namespace',
    'helm.toolkit.fluxcd.io/name',
    'helm.toolkit.fluxcd.io/namespace',
    'reconcile.fluxcd.io/requestedAt',
  ],
  reconcilers: [kustomization, helmRelease, fluxOperator],
  switches: [
    {
      id: 'flux-object',
      kind: 'protect',
      from: kustomization,
      tool: 'Flux',
      field: annotation('kustomize.toolkit.fluxcd.io/reconcile'),
      value: 'disabled',
      alsoAt: [label('kustomize.toolkit.fluxcd.io/reconcile')],
      counts: 'any-case',
      effect: 'Flux stops applying and pruning it.',
    },
    {
      id: 'flux-suspend',
      kind: 'stop',
      kinds: {
        'kustomize.toolkit.fluxcd.io': ['Kustomization'],
        'helm.toolkit.fluxcd.io': ['HelmRelease'],
        'source.toolkit.fluxcd.io': [
          'GitRepository',
          'OCIRepository',
          'HelmRepository',
          'HelmChart',
          'Bucket',
        ],
        'image.toolkit.fluxcd.io': ['ImageRepository', 'ImagePolicy', 'ImageUpdateAutomation'],
        'notification.toolkit.fluxcd.io': ['Alert', 'Provider', 'Receiver'],
      },
      field: '/spec/suspend',
      value: true,
      inventory: '/status/inventory/entries',
      effect: 'Flux suspends it, and stops reconciling it.',
    },
    {
      id: 'flux-helm-drift',
      kind: 'protect',
      from: helmRelease,
      tool: 'drift correction',
      needs: { field: '/spec/driftDetection/mode', value: 'enabled' },
      field: annotation('helm.toolkit.fluxcd.io/driftDetection'),
      value: 'disabled',
      alsoAt: [label('helm.toolkit.fluxcd.io/driftDetection')],
      counts: 'any-case',
      effect: 'Flux stops correcting its drift. An upgrade still writes to it.',
    },
    {
      id: 'flux-operator',
      kind: 'stop',
      kinds: { 'fluxcd.controlplane.io': ['FluxInstance', 'ResourceSet', 'ResourceSetInputProvider'] },
      field: annotation('fluxcd.controlplane.io/reconcile'),
      value: 'disabled',
      counts: 'any-case',
      inventory: '/status/inventory/entries',
      effect: 'The Flux Operator stops reconciling it.',
    },
  ],
  keepMark: { key: 'kustomize.toolkit.fluxcd.io/prune', value: 'disabled' },
  finalizers: [
    {
      kind: 'HelmRelease',
      finalizer: 'finalizers.fluxcd.io',
      warning:
        'Flux uninstalls the release of a HelmRelease that is not suspended. Its objects are not listed here.',
    },
  ],
};
