import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, groupOf, labelOf, refOf } from '#core/object/identity.ts';
import type { Lookup, ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { applicationForecaster } from './forecast.ts';

const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };

/** "name", or "namespace_name" for one outside Argo CD's own namespace. */
function refOfInstance(instance: string): ParentRef | undefined {
  const [name, namespace] = instance.split('_').toReversed();
  return name ? { ...APPLICATION, namespace, name } : undefined;
}

function applicationOf(object: JsonObject): ParentRef | undefined {
  const id = annotationOf(object, 'argocd.argoproj.io/tracking-id');
  if (id === undefined) {
    const named = refOfInstance(labelOf(object, 'app.kubernetes.io/instance') ?? '');
    return named && { ...named, guess: true };
  }
  const [, instance = '', groupKind, namespace, name] = /^([^:]+):([^:]+):([^/]*)\/(.+)$/.exec(id) ?? [];
  const own = refOf(object);
  // The id of a cluster-scoped object holds the Application's destination namespace.
  const isThisObject =
    groupKind === groupKindOf(object) && name === own.name && (!own.namespace || namespace === own.namespace);
  return isThisObject ? refOfInstance(instance) : undefined;
}

function tracks(app: JsonObject, object: JsonObject): boolean {
  const { apiVersion, kind, namespace = '', name } = refOf(object);
  const facts = Object.entries({ group: groupOf(apiVersion), kind, namespace, name });
  return listAt(app, 'status', 'resources').some((resource) =>
    facts.every(([key, value]) => (stringAt(resource, key) ?? '') === value),
  );
}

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

/** The status also lists hooks, and what has left Git and waits to be pruned. Argo CD keeps neither in sync. */
function resourcesOf(app: JsonObject): ObjectRef[] | undefined {
  if (dig(app, 'status', 'resources') === undefined) return undefined;
  return listAt(app, 'status', 'resources')
    .filter((resource) => dig(resource, 'hook') !== true && dig(resource, 'requiresPruning') !== true)
    .map((resource) => ({
      apiVersion: [stringAt(resource, 'group'), stringAt(resource, 'version') ?? 'v1']
        .filter(Boolean)
        .join('/'),
      kind: stringAt(resource, 'kind') ?? '',
      namespace: stringAt(resource, 'namespace') || undefined,
      name: stringAt(resource, 'name') ?? '',
    }));
}

export const application: ReconcilerType = {
  role: 'deployer',
  kinds: [APPLICATION],
  find: applicationOf,
  read: readApplications,
  appliesRemotely: (app) =>
    stringAt(app, 'spec', 'destination', 'server') !== 'https://kubernetes.default.svc' &&
    stringAt(app, 'spec', 'destination', 'name') !== 'in-cluster',
  members: resourcesOf,
  manager: 'argocd-controller',
  clientSide: true,
  forecaster: applicationForecaster,
};
