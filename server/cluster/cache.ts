import type { ClusterClient } from './client.ts';

export interface ClientCache<Value> {
  /** Callers that ask while a value is loading share that load. A failed load is not kept. */
  get(client: ClusterClient, key: string, load: () => Promise<Value>): Promise<Value>;
  forget(client: ClusterClient, key: string): void;
}

interface Entry<Value> {
  value: Promise<Value>;
  expires: number;
}

/** Values are kept for each client apart, so that one user never sees what another loaded. */
export function createClientCache<Value>(maxAgeMs: number): ClientCache<Value> {
  const byClient = new WeakMap<ClusterClient, Map<string, Entry<Value>>>();

  return {
    get(client, key, load) {
      const entries = byClient.get(client) ?? new Map<string, Entry<Value>>();
      byClient.set(client, entries);
      const now = Date.now();
      const kept = entries.get(key);
      if (kept && kept.expires > now) return kept.value;

      for (const [other, { expires }] of entries) if (expires <= now) entries.delete(other);
      const entry = { value: load(), expires: now + maxAgeMs };
      entries.set(key, entry);
      entry.value.catch(() => entries.get(key) === entry && entries.delete(key));
      return entry.value;
    },
    forget(client, key) {
      byClient.get(client)?.delete(key);
    },
  };
}
