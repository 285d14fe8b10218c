import type { KindRef } from '#core/api/common.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { atUpgrade, judgeBySource } from '#core/reconcilers/forecaster.ts';
import { release } from '#core/reconcilers/helm/helm.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

/** A HelmChart leaves only Helm's marks, and gives its own name to the release. */
async function chartsOf(kind: KindRef, object: JsonObject, lookup: Lookup): Promise<JsonObject[]> {
  const named = release.find?.(object);
  if (!named || !(await lookup.served(kind))) return [];
  return (await lookup.list(kind, { name: named.name })).filter(
    (chart) =>
      (stringAt(chart, 'spec', 'targetNamespace') || refOf(chart).namespace) === named.namespace &&
      annotationOf(chart, 'helmcharts.helm.cattle.io/unmanaged') === undefined,
  );
}

/** It runs Helm in a Job whenever the HelmChart or its HelmChartConfig changes, and corrects no drift. */
export const helmChart: ReconcilerType = {
  role: 'deployer',
  kinds: [{ apiVersion: 'helm.cattle.io/v1', kind: 'HelmChart' }],
  suspects: (object) => release.find?.(object) !== undefined,
  search: chartsOf,
  through: release,
  manager: release.manager,
  runName: release.runName,
  forecaster: {
    ...release.forecaster,
    changes: (situation, source) =>
      dig(situation.parent.object, 'spec', 'forceConflicts') === true
        ? judgeBySource(situation, source, () => atUpgrade(situation.parent, 'sets this field again'))
        : release.forecaster.changes(situation, source),
  },
};
