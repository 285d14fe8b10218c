import type { Forecast } from '#core/api/edit.ts';
import { dig, type JsonObject, listAt } from '#core/json/value.ts';
import { annotationOf, nameOf, refOf } from '#core/object/identity.ts';
import { judgeBySource, recreation, reverted, unknown } from '#core/reconcilers/forecaster.ts';
import { release } from '#core/reconcilers/helm/helm.ts';
import type { Lookup, Parent, ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

const BUNDLE = { apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'Bundle' };
const SET_ID = 'objectset.rio.cattle.io/id';
/** Of a longer ID than 63 characters, Fleet keeps at least this many and adds a hash. */
const KEPT = 56;

/** The ID is "default-BUNDLE", with the agent's namespace added in Rancher's own cluster. */
function bundleOf(object: JsonObject): ParentRef | undefined {
  // k3s and Rancher use the same annotation, but they name an owner and do not install through Helm.
  if (!release.find?.(object) || annotationOf(object, 'objectset.rio.cattle.io/owner-gvk')) return undefined;
  const [, name] =
    /^default-(.+?)(-cattle-fleet-local-system)?$/.exec(annotationOf(object, SET_ID) ?? '') ?? [];
  return name ? { ...BUNDLE, name } : undefined;
}

const appliesRemotely = (found: JsonObject): boolean => refOf(found).namespace !== 'fleet-local';

const mayBeCut = (object: JsonObject): boolean => annotationOf(object, SET_ID)?.length === 63;

function isMember(found: JsonObject, object: JsonObject): boolean {
  const { name } = refOf(found);
  const named = bundleOf(object);
  if (!named || !mayBeCut(object)) return named?.name === name;
  const start = (annotationOf(object, SET_ID) ?? '').slice(0, KEPT);
  return `default-${name}-cattle-fleet-local-system`.startsWith(start);
}

async function readBundles({ name }: ParentRef, object: JsonObject, lookup: Lookup): Promise<JsonObject[]> {
  const candidates = await lookup.list(BUNDLE, mayBeCut(object) ? {} : { name });
  return candidates.filter(
    (each) => isMember(each, object) && appliesRemotely(each) === (lookup.context !== undefined),
  );
}

const correctsDrift = (found: JsonObject | undefined): boolean =>
  dig(found, 'spec', 'correctDrift', 'enabled') === true;

function undoes(parent: Parent, outcome: string): Forecast {
  const by = nameOf(parent.ref);
  const corrects = correctsDrift(parent.object);
  const differs = listAt(parent.object, 'spec', 'targets').some(
    (target) => (dig(target, 'correctDrift', 'enabled') ?? corrects) !== corrects,
  );
  if (differs)
    return unknown(
      `${by} corrects drift in some clusters, and ${outcome} at its next deploy at the latest.`,
      by,
    );
  return corrects
    ? reverted(parent, 'now', `corrects drift, and ${outcome} within seconds`)
    : reverted(parent, 'next-deploy', `does not correct drift, but ${outcome} at its next deploy`);
}

export const bundle: ReconcilerType = {
  role: 'deployer',
  kinds: [BUNDLE],
  find: bundleOf,
  read: readBundles,
  isMember,
  through: release,
  appliesRemotely,
  manager: 'fleetagent',
  keepsUpdates: correctsDrift,
  runName: 'deploy',
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, source, () => undoes(situation.parent, 'sets this field again')),
    deletion: (situation) => recreation(situation, undoes(situation.parent, 'creates it again')),
  },
};
