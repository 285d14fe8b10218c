import type { ObjectRef } from '#core/api/common.ts';
import { type FailureCode, isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { applicationsOf, AUTOSCALERS, autoscalersOf, type Lookup } from './lookup.ts';
import { valueAtPointer } from './pointers.ts';
import { hasCopiedMarks, type Named, type Tie, TIES } from './ties.ts';

interface Unread {
  state: 'missing' | 'forbidden' | 'unreachable';
  message: string;
}

/** A reconciler, or why it could not be read. For an `objectless` tie, `object` holds only its name. */
export type Parent = {
  tie: Tie;
  ref: ObjectRef;
  /** The management context that holds it, if it is not in the object's own cluster. */
  context?: string;
} & ({ object: JsonObject; unread?: undefined } | { object?: undefined; unread: Unread });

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

async function read(tie: Tie, named: Named, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const { uid, guess, ...ref } = named;
  const { context } = lookup;
  try {
    if (guess && !(await lookup.served(ref))) return [];
    const found = tie.id === 'argocd' ? await applicationsOf(object, named, lookup) : [await lookup.get(ref)];
    return found.map((each) =>
      uid === undefined || uid === uidOf(each)
        ? { tie, ref: refOf(each), context, object: each }
        : { tie, ref, context, unread: { state: 'missing', message: 'Another object now has its name.' } },
    );
  } catch (error) {
    const unread = unreadOf(error);
    // A guess may be wrong, but a lookup that failed does not show that it is.
    const isAbsent = guess ? unread.state !== 'unreachable' : tie.reachesOut && unread.state === 'missing';
    return isAbsent ? [] : [{ tie, ref, context, unread }];
  }
}

async function follow(tie: Tie, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const named = tie.find?.(object);
  if (!named || (tie.id !== 'controller' && hasCopiedMarks(object, tie))) return [];
  const { context } = lookup;
  const { apiVersion, kind, namespace, name } = named;
  const ref = { apiVersion, kind, namespace, name };
  if (tie.objectless) return [{ tie, ref, context, object: { apiVersion, kind, metadata: { name } } }];

  const here = await read(tie, named, object, lookup);
  if (here.length > 0) return here;
  // A management cluster has reconcilers of its own, often under the same names.
  const there = lookup.management ? await read(tie, named, object, lookup.management()) : [];
  const remote = there.filter((parent) => !parent.object || tie.reachesOut?.(parent.object));
  if (remote.length > 0 || named.guess) return remote;
  return [{ tie, ref, context, unread: { state: 'missing', message: ELSEWHERE } }];
}

/** Where autoscalers cannot be listed, an unread one under the object's name says that there may be one. */
async function scalersOf(tie: Tie, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const { context } = lookup;
  const searches = AUTOSCALERS.map((kind) =>
    autoscalersOf(object, kind, lookup).then(
      (found): Parent[] => found.map((each) => ({ tie, ref: refOf(each), context, object: each })),
      (error: unknown): Parent[] => {
        const unread = unreadOf(error);
        return unread.state === 'missing'
          ? []
          : [{ tie, ref: { ...refOf(object), ...kind }, context, unread }];
      },
    ),
  );
  return (await Promise.all(searches)).flat();
}

/** What reconciles the object directly. */
export async function parentsOf(object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const searches = TIES.map((tie) => (tie.id === 'autoscaler' ? scalersOf : follow)(tie, object, lookup));
  return (await Promise.all(searches)).flat();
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
      const id = `${parent.context ?? ''} ${groupOf(parent.ref.apiVersion)} ${describeRef(parent.ref)}`;
      if (links.has(id) || (parent.tie.id === 'autoscaler' && parent.unread)) continue;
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

/** How often the reconciler runs, for people: Go's "1h30m0s" is "1 h 30 min". */
export function intervalOf({ tie, object }: Parent): string | undefined {
  const duration = tie.interval && valueAtPointer(object, tie.interval);
  if (typeof duration !== 'string') return undefined;
  const parts = [...duration.matchAll(/([\d.]{1,20})(ms|h|m|s)/g)].filter(([, amount]) => Number(amount) > 0);
  return parts.map(([, amount, unit]) => `${amount} ${unit === 'm' ? 'min' : unit}`).join(' ') || undefined;
}
