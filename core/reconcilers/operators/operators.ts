import { annotation } from '#core/reconcilers/switch.ts';
import type { Tool } from '#core/reconcilers/tool.ts';

/** Operators of which little more than the switch is known. What they generate is found by its ownerReference. */
export const operators: Tool = {
  rollingKinds: ['argoproj.io/Rollout'],
  switches: [
    {
      id: 'crossplane',
      kind: 'stop',
      kinds: { 'pkg.crossplane.io': ['Provider', 'Configuration', 'Function'] },
      orWith: ['/spec/forProvider', '/spec/compositionRef', '/spec/crossplane'],
      field: annotation('crossplane.io/paused'),
      value: 'true',
      confirmedBy: { condition: 'Synced', status: 'False', reason: 'ReconcilePaused' },
      effect: 'Crossplane stops reconciling it, and its deletion waits. Composed resources carry on.',
    },
    {
      id: 'argo-rollouts',
      kind: 'stop',
      kinds: { 'argoproj.io': ['Rollout'] },
      field: '/spec/paused',
      value: true,
      protectsNothing: true,
      // Not the phase, which stays Degraded after an abort.
      confirmedBy: { condition: 'Paused' },
      effect: 'The rollout waits. Resuming does not promote a step.',
    },
    {
      id: 'prometheus-operator',
      kind: 'stop',
      kinds: { 'monitoring.coreos.com': ['Prometheus', 'PrometheusAgent', 'Alertmanager', 'ThanosRuler'] },
      field: '/spec/paused',
      value: true,
      confirmedBy: { field: '/status/paused', value: true },
      effect: 'The operator stops updating what it made for it.',
    },
    {
      id: 'cloudnative-pg',
      kind: 'stop',
      kinds: { 'postgresql.cnpg.io': ['Cluster'] },
      field: annotation('cnpg.io/reconciliationLoop'),
      value: 'disabled',
      effect: 'CloudNativePG stops reconciling it.',
      harm: 'The database stops healing itself: there is no failover during the pause.',
    },
    {
      id: 'eck',
      kind: 'stop',
      kinds: { '*.k8s.elastic.co': ['*'] },
      field: annotation('eck.k8s.elastic.co/pause-orchestration'),
      value: 'true',
      alsoIf: [{ field: annotation('eck.k8s.elastic.co/managed'), value: 'false' }],
      confirmedBy: { condition: 'OrchestrationPaused' },
      protectsOnly: ['StatefulSet', 'Deployment', 'DaemonSet'],
      effect: 'ECK 3.5 or later stops orchestrating it. It still keeps its Secrets and Services.',
    },
  ],
};
