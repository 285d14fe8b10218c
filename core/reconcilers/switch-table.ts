import type { TieId } from './ties.ts';

interface SwitchRow {
  id: string;
  /** The field that a pause sets, as a JSON Pointer, and its value. */
  field: string;
  value: string | boolean;
  /** Other fields where the same value counts as paused. */
  alsoAt?: string[];
  anyCase?: true;
  effect: string;
  /** What is lost by pausing. Such a switch needs a confirmation. */
  harm?: string;
}

/** Stops the work of the object that carries it, and so protects whatever that object reconciles. */
interface StopSwitch extends SwitchRow {
  kind: 'stop';
  /** The kinds that have it, by API group. */
  kinds: Record<string, string[]>;
  /** Where the object lists what it applies. */
  inventory?: string;
}

/** Keeps one reconciler away from the object that carries it. */
interface ProtectSwitch extends SwitchRow {
  kind: 'protect';
  from: TieId;
  tool: string;
}

export type Switch = StopSwitch | ProtectSwitch;

/** Rows are plain JSON. Their IDs are stored in clusters and typed in scripts, so they never change. */
export const SWITCHES: readonly Switch[] = [
  {
    id: 'flux-object',
    kind: 'protect',
    from: 'flux-kustomization',
    tool: 'Flux',
    field: '/metadata/annotations/kustomize.toolkit.fluxcd.io~1reconcile',
    value: 'disabled',
    alsoAt: ['/metadata/labels/kustomize.toolkit.fluxcd.io~1reconcile'],
    anyCase: true,
    effect: 'Flux stops applying and pruning it.',
  },
  {
    id: 'flux-suspend',
    kind: 'stop',
    kinds: {
      'kustomize.toolkit.fluxcd.io': ['Kustomization'],
      'helm.toolkit.fluxcd.io': ['HelmRelease'],
      'source.toolkit.fluxcd.io': ['GitRepository', 'OCIRepository', 'HelmRepository', 'HelmChart', 'Bucket'],
      'image.toolkit.fluxcd.io': ['ImageRepository', 'ImagePolicy', 'ImageUpdateAutomation'],
      'notification.toolkit.fluxcd.io': ['Alert', 'Provider', 'Receiver'],
    },
    field: '/spec/suspend',
    value: true,
    inventory: '/status/inventory/entries',
    effect: 'Flux suspends it, and stops reconciling it.',
  },
];
