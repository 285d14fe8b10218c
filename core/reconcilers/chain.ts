import { type FailureCode, isFailure } from '#core/api/failure.ts';
import { entriesOf } from '#core/fields/entries.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refId, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import type { Lookup, Parent, ParentRef, Unread } from './parent.ts';
import type { ReconcilerType } from './tool.ts';
import { RECONCILER_TYPES } from './tools.ts';

/** A reconciler in an object's chain. At depth 1 it reconciles the object itself. */
export type Link = Parent & { depth: number };

/** Real chains have about five links. Anyone who can create objects can forge an endless one. */
const MAX_DEPTH = 12;

const UNREAD_STATES: Partial<Record<FailureCode, Unread['state']>> = {
  'not-found': 'missing',
  forbidden: 'forbidden',
};

const ELSEWHERE = 'This object is managed from elsewhere, or its reconciler was deleted.';

function unreadOf(error: unknown): Unread {
  if (!isFailure(error)) throw error;
  return { state: UNREAD_STATES[error.code] ?? 'unreachable', message: error.message };
}

async function read(
  type: ReconcilerType,
  named: ParentRef,
  object: JsonObject,
  lookup: Lookup,
): Promise<Parent[]> {
  const { uid, guess, ...ref } = named;
  const { context } = lookup;
  try {
    if (guess && !(await lookup.served(ref))) return [];
    const found = type.read ? await type.read(named, object, lookup) : [await lookup.get(ref)];
    return found.map((each) =>
      uid === undefined || uid === uidOf(each)
        ? { type, ref: refOf(each), context, object: each }
        : { type, ref, context, unread: { state: 'missing', message: 'Another object now has its name.' } },
    );
  } catch (error) {
    const unread = unreadOf(error);
    // A guess is dropped if it is missing or forbidden, but not if the cluster did not answer.
    // A missing reconciler that can apply remotely is left for the caller to seek in the management cluster.
    const isAbsent = guess
      ? unread.state !== 'unreachable'
      : type.appliesRemotely && unread.state === 'missing';
    return isAbsent ? [] : [{ type, ref, context, unread }];
  }
}

/** Controllers copy marks to what they generate: a Service's labels, a Deployment's annotations. */
export function hasCopiedMarks(object: JsonObject, { role, manager }: ReconcilerType): boolean {
  if (role === 'controller') return false;
  const generated = object.kind === 'Endpoints' || controllerOf(object) !== undefined;
  return generated && !entriesOf(object).some((entry) => entry.manager === manager);
}

/** The types of reconciler that the object's own marks name, or hint at. Takes no request. */
export const markedTypes = (object: JsonObject): ReconcilerType[] =>
  RECONCILER_TYPES.filter(
    (type) => (type.find?.(object) ?? type.suspects?.(object)) && !hasCopiedMarks(object, type),
  );

async function followMarks(type: ReconcilerType, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const named = type.find?.(object);
  if (!named || hasCopiedMarks(object, type)) return [];
  const { context } = lookup;
  const { apiVersion, kind, namespace, name } = named;
  const ref = { apiVersion, kind, namespace, name };
  if (type.objectless) {
    const metadata = { name, ...(namespace && { namespace }) };
    return [{ type, ref, context, object: { apiVersion, kind, metadata } }];
  }

  const here = await read(type, named, object, lookup);
  if (here.length > 0) return here;
  // A management cluster has reconcilers of its own, often under the same names.
  const there = lookup.management ? await read(type, named, object, lookup.management()) : [];
  const remote = there.filter((parent) => !parent.object || type.appliesRemotely?.(parent.object));
  if (remote.length > 0 || named.guess) return remote;
  return [{ type, ref, context, unread: { state: 'missing', message: ELSEWHERE } }];
}

/** Where a kind cannot be listed, an unread parent under the object's own name says that there may be one. */
async function searchKinds(type: ReconcilerType, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const { context } = lookup;
  const { search } = type;
  if (!search) return [];
  const searches = type.kinds.map((kind) =>
    search(kind, object, lookup).then(
      (found): Parent[] => found.map((each) => ({ type, ref: refOf(each), context, object: each })),
      (error: unknown): Parent[] => {
        const unread = unreadOf(error);
        return unread.state === 'missing'
          ? []
          : [{ type, ref: { ...refOf(object), ...kind }, context, unread }];
      },
    ),
  );
  return (await Promise.all(searches)).flat();
}

/**
 * A deployer that no mark leads to, here or in the management cluster. One that cannot be listed is left out:
 * it owns fields, and the forecast for an owner that is no known reconciler is "unknown" already.
 */
async function searchDeployers(type: ReconcilerType, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  if (!type.suspects?.(object) || hasCopiedMarks(object, type)) return [];
  const among = async (where: Lookup, remote: boolean): Promise<Parent[]> =>
    (await searchKinds(type, object, where)).filter(
      (parent) => parent.object && (type.appliesRemotely?.(parent.object) ?? false) === remote,
    );
  const here = await among(lookup, false);
  return here.length === 0 && type.appliesRemotely && lookup.management
    ? among(lookup.management(), true)
    : here;
}

async function withSettings(parent: Parent, lookup: Lookup): Promise<Parent> {
  const { type, object, context } = parent;
  if (!object || !type.readSettings) return parent;
  try {
    return {
      ...parent,
      settings: await type.readSettings(object, (context && lookup.management?.()) || lookup),
    };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return parent;
  }
}

/** A mark that was edited names a reconciler that is not there, or one that does not apply the object. */
const isDeadEnd = (parent: Parent, live: JsonObject): boolean =>
  parent.unread?.state === 'missing' || parent.type.forecaster.isOrphan?.({ live, parent }) === true;

async function parentsOfType(type: ReconcilerType, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  if (type.role === 'autoscaler') return searchKinds(type, object, lookup);
  const marked = await followMarks(type, object, lookup);
  const listing = marked.every((parent) => isDeadEnd(parent, object))
    ? await searchDeployers(type, object, lookup)
    : [];
  return listing.length > 0 ? listing : marked;
}

const idOf = ({ context = '', ref }: Parent): string => `${context} ${refId(ref)}`;

/** What reconciles the object directly. Of two types that name the same one, the later knows it better. */
export async function parentsOf(object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const found = (
    await Promise.all(RECONCILER_TYPES.map((type) => parentsOfType(type, object, lookup)))
  ).flat();
  const distinct = new Map(found.map((parent) => [idOf(parent), parent]));
  const parents = [...distinct.values()].filter(
    ({ type }) => !found.some((other) => other.type.through === type),
  );
  return Promise.all(parents.map((parent) => withSettings(parent, lookup)));
}

/** Every reconciler up to the top, nearest first and each once, so that a cycle ends. */
export async function chainOf(object: JsonObject, lookup: Lookup): Promise<Link[]> {
  const links = new Map<string, Link>();
  const above = async ({ object: child, context }: Pick<Parent, 'object' | 'context'>): Promise<Parent[]> =>
    child ? parentsOf(child, (context && lookup.management?.()) || lookup) : [];
  const climb = async (children: Pick<Parent, 'object' | 'context'>[], depth: number): Promise<void> => {
    if (children.length === 0 || depth > MAX_DEPTH) return;
    const next: Parent[] = [];
    for (const parent of (await Promise.all(children.map(above))).flat()) {
      const id = idOf(parent);
      if (links.has(id) || (parent.type.role === 'autoscaler' && parent.unread)) continue;
      links.set(id, { ...parent, depth });
      next.push(parent);
    }
    await climb(next, depth + 1);
  };
  await climb([{ object }], 1);
  return [...links.values()];
}

/** Says which reconciler did not answer, if one did not. Its switches, and all above it, are then unknown. */
export function gapIn(chain: Link[]): string | undefined {
  const link = chain.find(({ unread }) => unread?.state === 'unreachable');
  return link && `${nameOf(link.ref)} could not be read. ${link.unread?.message}`;
}
