import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { judgeBySource, recreation, reverted, type Situation } from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { helmChart } from './helm-chart.ts';
import { MANAGER_PREFIX } from './names.ts';

const ADDON = { apiVersion: 'k3s.cattle.io/v1', kind: 'Addon' };

function addonOf(object: JsonObject): ParentRef | undefined {
  const [gvk, namespace, name] = ['gvk', 'namespace', 'name'].map((key) =>
    annotationOf(object, `objectset.rio.cattle.io/owner-${key}`),
  );
  if (!name || gvk !== 'k3s.cattle.io/v1, Kind=Addon') return undefined;
  return { ...ADDON, namespace, name };
}

const atNextDeploy = ({ parent }: Situation, outcome: string): Forecast =>
  reverted(parent, 'next-deploy', `${outcome} when its manifest file changes or a server restarts`);

const addon: ReconcilerType = {
  role: 'deployer',
  kinds: [ADDON],
  find: addonOf,
  writesAs: ({ manager }) => manager.startsWith(MANAGER_PREFIX),
  clientSide: true,
  packedManifest: 'objectset.rio.cattle.io/applied',
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, source, () => atNextDeploy(situation, 'sets this field again')),
    deletion: (situation) => recreation(situation, atNextDeploy(situation, 'creates it again')),
  },
};

/** The add-ons of k3s and RKE2: manifest files on a server, and HelmCharts. The API has no switch for them. */
export const k3s: Tool = {
  reconcilers: [addon, helmChart],
};
