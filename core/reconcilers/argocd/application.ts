import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import { isAmong } from '#core/reconcilers/orphans.ts';
import type { Lookup, ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { applicationDeploys } from './deploys.ts';
import { applicationForecaster } from './forecast.ts';
import { applicationRecipe, readByApplication } from './recipe.ts';
import { resourcesOf, trackedBy } from './resources.ts';
import { argoCdApplication } from './standing.ts';
import { INSTANCE_LABELS, TRACKING_ID } from './tracking.ts';

const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
const MANAGER = 'argocd-controller';

/** "name", or "namespace_name" for one outside Argo CD's own namespace. */
function refOfInstance(instance: string): ParentRef | undefined {
  const [name, namespace] = instance.split('_').toReversed();
  return name ? { ...APPLICATION, namespace, name } : undefined;
}

function applicationOf(object: JsonObject): ParentRef | undefined {
  const id = annotationOf(object, TRACKING_ID);
  if (id === undefined) {
    const instance = INSTANCE_LABELS.map((key) => labelOf(object, key)).find(Boolean);
    const named = refOfInstance(instance ?? '');
    return named && { ...named, guess: true };
  }
  const [, instance = '', groupKind, namespace, name] = /^([^:]+):([^:]+):([^/]*)\/(.+)$/.exec(id) ?? [];
  const own = refOf(object);
  // The id of a cluster-scoped object holds the Application's destination namespace.
  const isThisObject =
    groupKind === groupKindOf(object) && name === own.name && (!own.namespace || namespace === own.namespace);
  return isThisObject ? refOfInstance(instance) : undefined;
}

const tracks = (app: JsonObject, object: JsonObject): boolean => isAmong(trackedBy(app), object);

/** An object does not say in which namespace Argo CD runs, so its Application is sought in all of them. */
async function readApplications(named: ParentRef, object: JsonObject, lookup: Lookup): Promise<JsonObject[]> {
  const { namespace, name } = named;
  const namesakes = await lookup.list(named, { namespace, name }).catch(async (error: unknown) => {
    if (!isFailure(error) || error.code !== 'forbidden') throw error;
    // A user who may not list them may still read this one, in the usual place.
    return [
      await lookup.get({ ...named, namespace: namespace ?? 'argocd' }).catch(() => Promise.reject(error)),
    ];
  });
  const tracking = namesakes.filter((app) => tracks(app, object));
  if (tracking.length > 0) return tracking;
  return namesakes.filter((app) => !named.guess || listAt(app, 'status', 'resources').length === 0);
}

/** The project is in Argo CD's own namespace, which is not always that of the Application. */
function readProject(app: JsonObject, lookup: Lookup): Promise<JsonObject> {
  const namespace = stringAt(app, 'status', 'controllerNamespace') ?? refOf(app).namespace;
  return lookup.get({
    ...APPLICATION,
    kind: 'AppProject',
    namespace,
    name: stringAt(app, 'spec', 'project') || 'default',
  });
}

export const application: ReconcilerType = {
  role: 'deployer',
  kinds: [APPLICATION],
  application: argoCdApplication,
  find: applicationOf,
  read: readApplications,
  // The tracking label can have any key, and a CRD gets no mark at all.
  suspects: (object) => hasWritten(object, MANAGER) || hasWritten(object, 'argocd-application-controller'),
  search: async (kind, object, lookup) => (await lookup.list(kind, {})).filter((app) => tracks(app, object)),
  readSettings: readProject,
  appliesRemotely: (app) =>
    stringAt(app, 'spec', 'destination', 'server') !== 'https://kubernetes.default.svc' &&
    stringAt(app, 'spec', 'destination', 'name') !== 'in-cluster',
  members: resourcesOf,
  recipe: applicationRecipe,
  deploys: applicationDeploys,
  reads: readByApplication,
  manager: MANAGER,
  clientSide: true,
  forecaster: applicationForecaster,
};
