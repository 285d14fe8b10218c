import type { KindRef } from '#core/api/common.ts';
import type { ManagerCount } from '#core/api/survey.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';

export interface Tally {
  add(object: JsonObject): void;
  counts(): ManagerCount[];
}

/** Counts the objects of one kind by namespace and manager. A manager with several entries counts once. */
export function createTally({ apiVersion, kind }: KindRef): Tally {
  const byNamespace = new Map<string | undefined, Map<string, number>>();
  return {
    add(object) {
      const namespace = stringAt(object, 'metadata', 'namespace');
      const byManager = byNamespace.get(namespace) ?? new Map<string, number>();
      byNamespace.set(namespace, byManager);
      const entries = listAt(object, 'metadata', 'managedFields');
      for (const manager of new Set(entries.map((entry) => stringAt(entry, 'manager') ?? ''))) {
        byManager.set(manager, (byManager.get(manager) ?? 0) + 1);
      }
    },
    counts: () =>
      [...byNamespace].flatMap(([namespace, byManager]) =>
        [...byManager].map(([manager, objects]) => ({ apiVersion, kind, namespace, manager, objects })),
      ),
  };
}
