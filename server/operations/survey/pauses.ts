import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { PausedFinding, Unread } from '#core/api/survey.ts';
import { isBuiltIn } from '#core/freeze/holds.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { chainOf, parentsOf } from '#core/reconcilers/chain.ts';
import { stillApplying } from '#core/reconcilers/orphans.ts';
import type { Lookup, Parent } from '#core/reconcilers/parent.ts';
import { pausesOf, pausesOn } from '#core/survey/paused.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import type { Listed } from './examine.ts';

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

/** Spares a read for each Pod: an owner is in its object's namespace, unless its kind has none. */
async function mayBeReconciledOutside({ object, types }: Listed, lookup: Lookup): Promise<boolean> {
  if (types.some(({ role }) => role === 'deployer')) return true;
  const owner = controllerOf(object);
  if (!owner || isBuiltIn(owner)) return false;
  // Where discovery fails, following the owner reports that.
  const kind = await lookup.served(owner).catch(() => ({ namespaced: false }));
  return kind?.namespaced === false;
}

/**
 * Finds the pauses above a page of objects that are where the scan does not list: in another namespace,
 * in none, or in the management cluster. Each reconciler is read and reported once.
 */
export function outsidePauses(
  client: ClusterClient,
  namespace: string | undefined,
  onUnread: (unread: Unread) => void,
): (page: Listed[]) => Promise<Outside> {
  const lookup = remembering(lookupIn(client));
  const seen = new Set<string>();

  function unseen(parents: Parent[]): Parent[] {
    return parents.filter(({ type, ref, context }) => {
      const isListed = !context && (!namespace || ref.namespace === namespace);
      const key = `${context} ${describeRef(ref)}`;
      return !isListed && !type.objectless && !seen.has(key) && seen.add(key);
    });
  }

  async function reconcilersOf(object: JsonObject): Promise<Parent[]> {
    const direct = unseen(stillApplying(await parentsOf(object, lookup), object));
    const above = direct.map(async ({ object: parent, context }) =>
      parent ? chainOf(parent, (context && lookup.management?.()) || lookup) : [],
    );
    return [...direct, ...unseen((await Promise.all(above)).flat())];
  }

  return async (page) => {
    const outside: Outside = { reconcilers: [], paused: [] };
    if (!namespace && !client.management) return outside;
    for (const listed of page) {
      if (!(await mayBeReconciledOutside(listed, lookup))) continue;
      for (const parent of await reconcilersOf(listed.object)) {
        const { ref, context, unread } = parent;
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
