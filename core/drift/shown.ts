import { encode } from 'js-base64';
import type { Drift } from '#core/api/source.ts';
import { locate } from '#core/fields/locate.ts';
import { equal, isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { HIDDEN, isSecret, maskSecret, SHORTEST_COPY } from '#core/secrets/mask.ts';
import { scrub } from '#core/secrets/scrub.ts';
import type { Comparison } from './drift.ts';

function textsIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function scrubbed(value: Json, secrets: string[]): Json {
  if (Array.isArray(value)) return value.map((item) => scrubbed(item, secrets));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, scrubbed(child, secrets)]));
  const text = String(value);
  const clean = secrets.includes(text)
    ? HIDDEN
    : scrub(
        text,
        secrets.filter((each) => each.length >= SHORTEST_COPY),
      );
  return clean === text || value === null ? value : clean;
}

/**
 * Hides, in a value from the source, those `secretValues` that the live object does not show.
 * That it has a short one somewhere is chance, and shows nothing.
 */
export function secretHider(live: JsonObject, secretValues: string[] = []): (value: Json) => Json {
  const shown = textsIn(maskSecret(manifestOf(live)));
  const secrets = secretValues
    .flatMap((value) => [value, value.trim(), encode(value)])
    .filter(
      (value) => value && (value.length < SHORTEST_COPY || !shown.some((text) => text.includes(value))),
    );
  return (value) => (secrets.length > 0 ? scrubbed(value, secrets) : value);
}

/** Drift as it may leave the server: without a Secret's values, or values from one that the object does not show. */
export function shownDrift(
  drift: Drift[],
  { live, source, shape }: Comparison,
  secretValues?: string[],
): Drift[] {
  const hide = secretHider(live, secretValues);
  const [is, set] = [maskSecret(live, source), maskSecret(source, live)];
  return drift.map((each) => {
    const masked =
      isSecret(live) && !each.reordered
        ? { ...each, live: locate(is, shape, each.path)?.value, source: locate(set, shape, each.path)?.value }
        : each;
    const value = masked.source === undefined ? undefined : hide(masked.source);
    return equal(value, each.source) ? masked : { ...masked, source: value, hidden: true };
  });
}
