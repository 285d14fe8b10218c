import type { ObjectRef } from '#core/api/common.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import { refId } from '#core/related/reference.ts';
import type { OwnWrite } from '#core/timeline/reverted.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { WriteResult } from '#server/operations/write/write.ts';

const MOST_OBJECTS = 1000;
const MOST_WRITES = 50;

export interface Edited {
  ref: ObjectRef;
  writes: OwnWrite[];
  /** Until its reply has come, the user's own write would look like someone else's. */
  underWay: number;
}

/** Which versions one user has written through this process. `managedFields` does not tell them from a colleague's. */
export class OwnWrites {
  /** By `refId`, the least recently edited first. */
  readonly objects = new Map<string, Edited>();
  readonly listeners = new Set<(id: string) => void>();

  async note(ref: ObjectRef, write: () => Promise<WriteResult>): Promise<WriteResult> {
    const id = refId(ref);
    const edited = this.objects.get(id) ?? { ref, writes: [], underWay: 0 };
    this.objects.delete(id);
    this.objects.set(id, edited);
    const [oldest] = this.objects.keys();
    if (oldest && this.objects.size > MOST_OBJECTS) this.objects.delete(oldest);

    edited.underWay++;
    try {
      const result = await write();
      const versions = { from: resourceVersionOf(result.before), to: resourceVersionOf(result.after) };
      if (result.changes.length > 0) edited.writes = [...edited.writes, versions].slice(-MOST_WRITES);
      return result;
    } finally {
      edited.underWay--;
      for (const listener of this.listeners) listener(id);
    }
  }
}

const byClient = new WeakMap<ClusterClient, OwnWrites>();

export function ownWritesOf(client: ClusterClient): OwnWrites {
  const own = byClient.get(client) ?? new OwnWrites();
  byClient.set(client, own);
  return own;
}

/** For the clients of one user, who has another with each new token. */
export function shareOwnWrites(client: ClusterClient, own: OwnWrites): void {
  byClient.set(client, own);
}
