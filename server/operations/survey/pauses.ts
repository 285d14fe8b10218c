import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { PausedFinding, Unread } from '#core/api/survey.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { markedTypes, parentsOf } from '#core/reconcilers/chain.ts';
import { pausesOf, pausesOn } from '#core/survey/paused.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';

export async function readPauses(client: ClusterClient, ref: ObjectRef): Promise<PausedFinding[]> {
  try {
    return pausesOn(await getObject(client, ref), knownSwitches(client), Date.now());
  } catch (error) {
    if (!isFailure(error, 'not-found')) throw error;
    return [];
  }
}

interface Outside {
  reconcilers: ObjectRef[];
  paused: PausedFinding[];
}

const isDeployed = (object: JsonObject): boolean =>
  markedTypes(object).some(({ role }) => role === 'deployer');

/**
 * Finds the pauses that cover a page of objects from where the scan does not list: another namespace, or
 * the management cluster. Each reconciler is read and reported once.
 */
export function outsidePauses(
  client: ClusterClient,
  namespace: string | undefined,
  onUnread: (unread: Unread) => void,
): (objects: JsonObject[]) => Promise<Outside> {
  const lookup = remembering(lookupIn(client));
  const seen = new Set<string>();
  return async (objects) => {
    const outside: Outside = { reconcilers: [], paused: [] };
    if (!namespace && !client.management) return outside;
    for (const object of objects.filter(isDeployed)) {
      for (const parent of await parentsOf(object, lookup)) {
        const { type, ref, context, unread } = parent;
        const isListed = !context && (!namespace || ref.namespace === namespace);
        const key = `${context} ${describeRef(ref)}`;
        if (isListed || type.objectless || seen.has(key)) continue;
        seen.add(key);
        if (unread && unread.state !== 'missing')
          onUnread({
            what: describeRef(ref),
            forbidden: unread.state === 'forbidden',
            message: unread.message,
          });
        if (!unread && !context) outside.reconcilers.push(ref);
        outside.paused.push(...pausesOf(parent, knownSwitches(client), Date.now()));
      }
    }
    return outside;
  };
}
