import type { KindRef } from '#core/api/common.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { atUpgrade, judgeBySource } from '#core/reconcilers/forecaster.ts';
import { release } from '#core/reconcilers/helm/helm.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

/** A HelmChart leaves only Helm's marks, and gives its own name to the release. */
function isMember(chart: JsonObject, object: JsonObject): boolean {
  const named = release.find?.(object);
  const { namespace, name } = refOf(chart);
  return (
    named?.name === name &&
    named.namespace === (stringAt(chart, 'spec', 'targetNamespace') || namespace) &&
    annotationOf(chart, 'helmcharts.helm.cattle.io/unmanaged') === undefined
  );
}

async function chartsOf(kind: KindRef, object: JsonObject, lookup: Lookup): Promise<JsonObject[]> {
  if (!(await lookup.served(kind))) return [];
  const namesakes = await lookup.list(kind, { name: release.find?.(object)?.name });
  return namesakes.filter((chart) => isMember(chart, object));
}

/** It runs Helm in a Job whenever the HelmChart or its HelmChartConfig changes, and corrects no drift. */
export const helmChart: ReconcilerType = {
  role: 'deployer',
  kinds: [{ apiVersion: 'helm.cattle.io/v1', kind: 'HelmChart' }],
  suspects: (object) => release.find?.(object) !== undefined,
  search: chartsOf,
  isMember,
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
