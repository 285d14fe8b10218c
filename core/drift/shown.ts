import { encode } from 'js-base64';
import type { Drift } from '#core/api/source.ts';
import { locate } from '#core/fields/locate.ts';
import { pathId } from '#core/fields/path.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { equal, isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { HIDDEN, isSecret, maskSecret, SHORTEST_COPY } from '#core/secrets/mask.ts';
import { scrub } from '#core/secrets/scrub.ts';
import type { Comparison } from './drift.ts';

/** For wherever a value of the source is left out. */
export const WHY_HIDDEN =
  'Hidden since it may be secret: it comes from a Secret, or from the values that were given to a release.';

function keysAndValuesIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.entries(value).flat().flatMap(keysAndValuesIn) : [String(value)];
}

const scrubbedText = (text: string, secrets: string[]): string =>
  scrub(
    text,
    secrets.filter((each) => each.length >= SHORTEST_COPY),
  );

function scrubbed(value: Json, secrets: string[]): Json {
  if (Array.isArray(value)) return value.map((item) => scrubbed(item, secrets));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [scrubbedText(key, secrets), scrubbed(child, secrets)]),
    );
  const text = String(value);
  const clean = secrets.includes(text) ? HIDDEN : scrubbedText(text, secrets);
  return clean === text || value === null ? value : clean;
}

/** The `secretValues` that the live object does not show. That it has a short one somewhere is chance. */
function unshown(live: JsonObject, secretValues: string[]): string[] {
  const shown = keysAndValuesIn(maskSecret(manifestOf(live)));
  return secretValues
    .flatMap((value) => [value, value.trim(), encode(value)])
    .filter(
      (value) => value && (value.length < SHORTEST_COPY || !shown.some((text) => text.includes(value))),
    );
}

/** Hides, in a value from the source, those `secretValues` that the live object does not show. */
export function secretHider(live: JsonObject, secretValues: string[] = []): (value: Json) => Json {
  const secrets = unshown(live, secretValues);
  return (value) => scrubbed(value, secrets);
}

/** Drift as it may leave the server: without a Secret's values, or values from one that the object does not show. */
export function shownDrift(
  drift: Drift[],
  { live, source, shape }: Comparison,
  secretValues: string[] = [],
): Drift[] {
  const secrets = unshown(live, secretValues);
  const [is, set] = [maskSecret(live, source), maskSecret(source, live)];
  return drift.map((each) => {
    const masked =
      isSecret(live) && !each.reordered
        ? { ...each, live: locate(is, shape, each.path)?.value, source: locate(set, shape, each.path)?.value }
        : each;
    const value = masked.source === undefined ? undefined : scrubbed(masked.source, secrets);
    // A deleted field's own name may be such a value.
    const path = each.path.map((segment) => scrubbedText(segment, secrets));
    if (equal(value, each.source) && pathId(path) === pathId(each.path)) return masked;
    const pointer = toPointer(fromPointer(each.pointer).map((step) => scrubbedText(step, secrets)));
    return { ...masked, pointer, path, source: value, hidden: true };
  });
}
