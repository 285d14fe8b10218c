import type { ObjectRef } from '#core/api/common.ts';
import { type FailureCode, isFailure } from '#core/api/failure.ts';
import { valueAtPointer } from './pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, refOf, uidOf } from '#core/object/identity.ts';
import { type Tie, TIES } from './ties.ts';

export type Lookup = (ref: ObjectRef) => Promise<JsonObject>;

interface Unread {
  state: 'missing' | 'forbidden' | 'unreachable';
  message: string;
}

/** A reconciler, or why it could not be read. */
export type Parent = { tie: Tie; ref: ObjectRef } & (
  | { object: JsonObject; unread?: undefined }
  | { object?: undefined; unread: Unread }
);

export type Link = Parent & { depth: number };

/** Real chains have about five links. Anyone who can create objects can forge an endless one. */
const MAX_DEPTH = 12;

const UNREAD_STATES: Partial<Record<FailureCode, Unread['state']>> = {
  'not-found': 'missing',
  forbidden: 'forbidden',
};

async function follow(tie: Tie, object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  const named = tie.find(object);
  if (!named) return [];
  const { uid, ...ref } = named;
  try {
    const found = await lookup(ref);
    if (uid === undefined || uid === uidOf(found)) return [{ tie, ref: refOf(found), object: found }];
    return [{ tie, ref, unread: { state: 'missing', message: 'Another object now has its name.' } }];
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [
      { tie, ref, unread: { state: UNREAD_STATES[error.code] ?? 'unreachable', message: error.message } },
    ];
  }
}

/** What reconciles the object directly. */
export async function parentsOf(object: JsonObject, lookup: Lookup): Promise<Parent[]> {
  return (await Promise.all(TIES.map((tie) => follow(tie, object, lookup)))).flat();
}

/** Every reconciler up to the top, nearest first and each once, so that a cycle ends. */
export async function chainOf(object: JsonObject, lookup: Lookup): Promise<Link[]> {
  const links = new Map<string, Link>();
  const climb = async (children: JsonObject[], depth: number): Promise<void> => {
    if (children.length === 0 || depth > MAX_DEPTH) return;
    const next: JsonObject[] = [];
    for (const parent of (await Promise.all(children.map((child) => parentsOf(child, lookup)))).flat()) {
      const id = `${groupOf(parent.ref.apiVersion)} ${describeRef(parent.ref)}`;
      if (links.has(id)) continue;
      links.set(id, { ...parent, depth });
      if (parent.object) next.push(parent.object);
    }
    await climb(next, depth + 1);
  };
  await climb([object], 1);
  return [...links.values()];
}

/** "Kustomization apps" */
export const nameOf = ({ kind, name }: ObjectRef): string => `${kind} ${name}`;

/** How often the reconciler runs, for people: Go's "1h30m0s" is "1 h 30 min". */
export function intervalOf({ tie, object }: Parent): string | undefined {
  const duration = tie.interval && valueAtPointer(object, tie.interval);
  if (typeof duration !== 'string') return undefined;
  const parts = [...duration.matchAll(/([\d.]{1,20})(ms|h|m|s)/g)].filter(([, amount]) => Number(amount) > 0);
  return parts.map(([, amount, unit]) => `${amount} ${unit === 'm' ? 'min' : unit}`).join(' ') || undefined;
}
