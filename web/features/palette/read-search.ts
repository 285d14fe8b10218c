import type { Resource } from '#core/api/discovery.ts';
import { namesOfKind } from '#core/object/kind-names.ts';
import { bestMatches } from '#core/text/best-matches.ts';

interface Search {
  namespace?: string;
  kind?: Resource;
  /** Any part of an object's name. */
  name: string;
}

/**
 * Reads `name`, `kind/name`, `namespace/name` or `namespace/kind/name`. A lone prefix is the first of these that it
 * can be: a kind's whole name, one of `namespaces`, part of a kind's name, a namespace that the user cannot list.
 */
export function readSearch(text: string, kinds: Resource[], namespaces: string[]): Search {
  const [, first, second, name = text] =
    /^([^/]+)\/(?:([^/]+)\/)?(.*)$/.exec(text.trim().toLowerCase()) ?? [];
  if (!first) return { name };
  const [kind] = bestMatches(kinds, second ?? first, namesOfKind);
  if (second) return { namespace: first, kind, name };
  const isWhole = kind && namesOfKind(kind).some((each) => each.toLowerCase() === first);
  return isWhole || (kind && !namespaces.includes(first)) ? { kind, name } : { namespace: first, name };
}
