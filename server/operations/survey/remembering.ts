import type { Lookup } from '#core/reconcilers/lookup.ts';

function remembered<Args extends unknown[], Value>(
  read: (...args: Args) => Value,
  keyOf: (...args: Args) => unknown[],
): (...args: Args) => Value {
  const known = new Map<string, Value>();
  return (...args) => {
    const key = JSON.stringify(keyOf(...args));
    const value = known.get(key) ?? read(...args);
    known.set(key, value);
    return value;
  };
}

/** Makes each read once, a failed one included, since a reconciler has many objects. */
export function remembering(lookup: Lookup): Lookup {
  const management = lookup.management && remembering(lookup.management());
  return {
    ...lookup,
    management: management && (() => management),
    get: remembered(
      (ref) => lookup.get(ref),
      ({ apiVersion, kind, namespace, name }) => [apiVersion, kind, namespace, name],
    ),
    list: remembered(
      (kind, where) => lookup.list(kind, where),
      ({ apiVersion, kind }, { namespace, name }) => [apiVersion, kind, namespace, name],
    ),
  };
}
