import { annotation } from '#core/reconcilers/switch.ts';
import type { Tool } from '#core/reconcilers/tool.ts';
import { applicationSet } from './application-set.ts';
import { application } from './application.ts';
import { argoCdHook } from './hooks.ts';

export const argoCd: Tool = {
  marks: [
    'argocd.argoproj.io/tracking-id',
    'argocd.argoproj.io/instance',
    'argocd.argoproj.io/installation-id',
  ],
  reconcilers: [application],
  controllers: [applicationSet],
  hookOf: argoCdHook,
  switches: [
    {
      id: 'argocd-auto-sync',
      kind: 'stop',
      kinds: { 'argoproj.io': ['Application'] },
      field: '/spec/syncPolicy/automated/enabled',
      value: false,
      orWithout: '/spec/syncPolicy/automated',
      inventory: '/status/resources',
      effect: 'Argo CD stops syncing by itself. A manual sync still writes.',
    },
    {
      id: 'argocd-skip',
      kind: 'stop',
      kinds: { 'argoproj.io': ['Application'] },
      field: annotation('argocd.argoproj.io/skip-reconcile'),
      value: 'true',
      counts: 'go-true',
      inventory: '/status/resources',
      effect: 'Argo CD skips the Application altogether, and its status freezes.',
    },
  ],
  spareOptions: [
    { key: 'argocd.argoproj.io/sync-options', value: 'Prune=false', from: ['prune', 'deletion'] },
    { key: 'argocd.argoproj.io/sync-options', value: 'Delete=false', from: ['deletion'] },
  ],
  finalizers: [
    {
      kind: 'Application',
      finalizer: 'resources-finalizer.argocd.argoproj.io',
      warning: 'Argo CD deletes what an Application deployed. Those objects are not listed here.',
    },
  ],
};
