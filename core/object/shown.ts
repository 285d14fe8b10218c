import { type JsonObject, objectAt } from '#core/json/value.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import { manifestOf } from './manifest.ts';

function leading(object: JsonObject, first: string[]): JsonObject {
  const rank = ([key]: [string, unknown]): number =>
    first.includes(key) ? first.indexOf(key) : first.length;
  return Object.fromEntries(Object.entries(object).toSorted((a, b) => rank(a) - rank(b)));
}

/** What the editor shows of an object: its manifest, with its identity first, then its status. */
export function shownOf(object: JsonObject, ...versions: JsonObject[]): JsonObject {
  const manifest = maskSecret(manifestOf(object), ...versions);
  const metadata = leading(objectAt(manifest, 'metadata'), ['name', 'namespace', 'labels', 'annotations']);
  const status = object.status === undefined ? {} : { status: object.status };
  return {
    ...leading({ ...manifest, metadata }, ['apiVersion', 'kind', 'metadata']),
    ...status,
  } as JsonObject;
}
