import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import type { Deploy } from '#core/reconcilers/deploy.ts';
import { releaseDeploys } from '#core/reconcilers/helm/deploys.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { shortRevision } from '#core/source/url.ts';
import { commitOf } from './artifact.ts';
import { inlineValues, storageOf } from './helm-release-recipe.ts';

/**
 * Flux keeps a snapshot for each set of manifests and outcome, and writes each later run's revision over the first's.
 * So the revision is that of the change only while there has been one run.
 */
export function kustomizationDeploys(kustomization: JsonObject): Deploy[] {
  const history = listAt(kustomization, 'status', 'history');
  const ends = history.flatMap((snapshot) => stringAt(snapshot, 'lastReconciled') ?? []).toSorted();
  return history.map((snapshot) => {
    const time = stringAt(snapshot, 'firstReconciled') ?? '';
    const outcome = stringAt(snapshot, 'lastReconciledStatus') ?? 'an unknown outcome';
    const revision =
      stringAt(snapshot, 'metadata', 'originRevision') ?? stringAt(snapshot, 'metadata', 'revision');
    const ranOnce = numberAt(snapshot, 'totalReconciliations') === 1;
    const named = shortRevision(revision ?? 'an unknown revision');
    const what = ranOnce ? named : `new manifests, which it last built from ${named}`;
    const did =
      outcome === 'ReconciliationSucceeded' ? `applied ${what}` : `ended in ${outcome} with ${what}`;
    return {
      id: `${stringAt(snapshot, 'digest')} ${outcome}`,
      time,
      started: ends.findLast((end) => end < time),
      summary: `${nameOf(refOf(kustomization))} ${did}.`,
      commit: ranOnce ? commitOf(revision) : undefined,
    };
  });
}

/** What the status tells to those who may not read Helm's Secrets. */
export function helmReleaseDeploys(reconciler: JsonObject): Deploy[] {
  return listAt(reconciler, 'status', 'history').map((snapshot) => {
    const revision = numberAt(snapshot, 'version');
    const chart = ['chartName', 'chartVersion'].map((key) => stringAt(snapshot, key)).join(' ');
    const did = stringAt(snapshot, 'status') === 'failed' ? 'failed to deploy' : 'deployed';
    return {
      id: String(revision),
      time: stringAt(snapshot, 'lastDeployed') ?? '',
      summary: `${nameOf(refOf(reconciler))} ${did} the chart ${chart} as revision ${revision}.`,
    };
  });
}

/** A remote release is stored beside its objects. */
export const readHelmReleaseDeploys = (reconciler: JsonObject, lookup: Lookup): Promise<Deploy[]> =>
  releaseDeploys(storageOf(reconciler), lookup.managed?.() ?? lookup, inlineValues(reconciler));
