import type { Digest } from './digest.ts';

const WORKLOADS = ['apps/Deployment', 'apps/StatefulSet', 'apps/DaemonSet'];

export const isWorkload = ({ type }: Digest): boolean => WORKLOADS.includes(type);

/** Digests, and who controls whom among them. */
export class Families {
  readonly #byUid = new Map<string, Digest>();
  readonly #byOwner = new Map<string, Set<Digest>>();

  put(digest: Digest): void {
    this.delete(digest.uid);
    this.#byUid.set(digest.uid, digest);
    const owner = digest.owner?.uid;
    if (owner) this.#byOwner.set(owner, (this.#byOwner.get(owner) ?? new Set<Digest>()).add(digest));
  }

  delete(uid: string): void {
    const digest = this.#byUid.get(uid);
    this.#byUid.delete(uid);
    if (!digest?.owner) return;
    const siblings = this.#byOwner.get(digest.owner.uid);
    siblings?.delete(digest);
    if (siblings?.size === 0) this.#byOwner.delete(digest.owner.uid);
  }

  all(): Iterable<Digest> {
    return this.#byUid.values();
  }

  ownerOf({ owner }: Digest): Digest | undefined {
    return owner && this.#byUid.get(owner.uid);
  }

  childrenOf(uid: string): Iterable<Digest> {
    return this.#byOwner.get(uid) ?? [];
  }

  /** The Pods below an object, at any depth. */
  podsOf(uid: string): Digest[] {
    const family = new Set(this.childrenOf(uid));
    for (const member of family) for (const child of this.childrenOf(member.uid)) family.add(child);
    return [...family].filter(({ type }) => type === '/Pod');
  }

  /**
   * The object, then its owners up to the one that stands for it. That is never outside the namespace, as is the
   * Node of a static Pod, nor an operator's resource with several workloads, each of which can fail in its own way.
   */
  lineOf(digest: Digest): Digest[] {
    const line = [digest];
    for (const child of line) {
      const owner = this.ownerOf(child);
      if (!owner || owner.ref.namespace !== child.ref.namespace || line.includes(owner)) break;
      if (isWorkload(child) && [...this.childrenOf(owner.uid)].filter(isWorkload).length > 1) break;
      line.push(owner);
    }
    return line;
  }
}
