import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, groupOf, refOf } from '#core/object/identity.ts';
import type { Named } from './ties.ts';

/** The reads that finding a reconciler takes. A kind is read at whichever version the cluster serves. */
export interface Lookup {
  /** Set for a management cluster. */
  context?: string;
  /** Where the reconcilers of this cluster may run. */
  management?(): Lookup;
  /** A kind's subresources, or nothing if it is not served. Costs no request. */
  served(kind: KindRef): Promise<{ subresources: string[] } | undefined>;
  get(ref: ObjectRef): Promise<JsonObject>;
  list(kind: KindRef, where: { namespace?: string; name?: string }): Promise<JsonObject[]>;
}

export const HPA = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' };
const SCALED_OBJECT = { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' };

/** A ScaledObject is sought by its own target, since it has no HPA while it is paused. */
export const AUTOSCALERS = [HPA, SCALED_OBJECT];

export async function autoscalersOf(
  object: JsonObject,
  kind: KindRef,
  lookup: Lookup,
): Promise<JsonObject[]> {
  const ref = refOf(object);
  const [target, autoscaler] = await Promise.all([lookup.served(ref), lookup.served(kind)]);
  if (!ref.namespace || !autoscaler || !target?.subresources.includes('scale')) return [];
  return (await lookup.list(kind, { namespace: ref.namespace })).filter((candidate) => {
    // The defaults are KEDA's.
    const scaled = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      ...objectAt(candidate, 'spec', 'scaleTargetRef'),
    };
    return groupKindOf(scaled) === groupKindOf(object) && stringAt(scaled, 'name') === ref.name;
  });
}

function tracks(application: JsonObject, object: JsonObject): boolean {
  const { apiVersion, kind, namespace = '', name } = refOf(object);
  const facts = Object.entries({ group: groupOf(apiVersion), kind, namespace, name });
  return listAt(application, 'status', 'resources').some((resource) =>
    facts.every(([key, value]) => (stringAt(resource, key) ?? '') === value),
  );
}

/** An object does not say in which namespace Argo CD runs, so its Application is sought in all of them. */
export async function applicationsOf(
  object: JsonObject,
  named: Named,
  lookup: Lookup,
): Promise<JsonObject[]> {
  const { namespace, name } = named;
  const namesakes = await lookup.list(named, { namespace, name }).catch(async (error: unknown) => {
    if (!isFailure(error) || error.code !== 'forbidden') throw error;
    // A user who may not list them may still read this one, in the usual place.
    return [
      await lookup.get({ ...named, namespace: namespace ?? 'argocd' }).catch(() => Promise.reject(error)),
    ];
  });
  const tracking = namesakes.filter((application) => tracks(application, object));
  if (tracking.length > 0) return tracking;
  return namesakes.filter((app) => !named.guess || listAt(app, 'status', 'resources').length === 0);
}
