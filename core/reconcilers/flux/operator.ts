import { atNextRun, judgeBySource, recreation } from '#core/reconcilers/forecaster.ts';
import { exceptOrphans } from '#core/reconcilers/orphans.ts';
import { annotation } from '#core/reconcilers/switch.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { namedByLabels, WAKE_ANNOTATION } from './common.ts';
import { asOrphan, inventoryOf } from './inventory.ts';

const GROUP = 'fluxcd.controlplane.io';
const RESOURCE_SET = { apiVersion: `${GROUP}/v1`, kind: 'ResourceSet' };
const FLUX_INSTANCE = { apiVersion: `${GROUP}/v1`, kind: 'FluxInstance' };

/** The Flux Operator, which installs Flux and generates objects from templates. */
export const fluxOperator: ReconcilerType = {
  role: 'deployer',
  kinds: [RESOURCE_SET, FLUX_INSTANCE],
  find: (object) =>
    namedByLabels(object, `resourceset.${GROUP}`, RESOURCE_SET) ??
    namedByLabels(object, GROUP, FLUX_INSTANCE),
  members: inventoryOf,
  manager: 'flux-operator',
  interval: annotation(`${GROUP}/reconcileEvery`),
  wakeAnnotation: WAKE_ANNOTATION,
  forecaster: exceptOrphans(asOrphan, {
    changes: (situation, source) =>
      judgeBySource(situation, source, () => atNextRun(situation.parent, 'sets this field again')),
    deletion: (situation) => recreation(situation, atNextRun(situation.parent, 'creates it again')),
  }),
};
