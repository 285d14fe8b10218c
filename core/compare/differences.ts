import type { FieldDifference } from '#core/api/compare.ts';
import type { Shape } from '#core/api/schema.ts';
import type { Drift } from '#core/api/source.ts';
import { placeOf } from '#core/blame/source-lines.ts';
import { unitAround } from '#core/drift/drift.ts';
import { putBackOf } from '#core/drift/put-back.ts';
import { WHY_HIDDEN } from '#core/drift/shown.ts';
import { diff } from '#core/edit/diff.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, type FieldPath, isWithin, pathId } from '#core/fields/path.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type Json, type JsonObject, withValue } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { recordedOn } from '#core/pause/record.ts';
import { HIDDEN, maskSecret } from '#core/secrets/mask.ts';
import { defaultedIn, generatedIn } from './noise.ts';

const OBSTACLES = {
  generated: 'It is made for each object, so it is not brought across.',
  hidden: 'A value that is hidden, or was not kept, is not brought across.',
  paused: 'A pause set this. Use Pause and Resume to change it.',
  unmergeable: 'Change this one in the editor.',
};

const comparable = (object: JsonObject): JsonObject =>
  withValue(manifestOf(object), ['metadata', 'namespace'], undefined);

/** What only `object` has, in parts that can move alone: a label, a list item, a whole probe. */
function partsOnlyIn(object: JsonObject, other: JsonObject, shape: Shape): FieldPath[] {
  const parts = diff(other, object, shape)
    .filter(({ op, after }) => op === 'add' && after !== null)
    .map(({ path }) => unitAround(path, object, shape, (part) => !locate(other, shape, part)));
  return [...new Map(parts.map((path) => [pathId(path), path])).values()];
}

const holdsHidden = (value: Json | undefined): boolean => stringifyJson(value ?? null).includes(HIDDEN);

/** Each field that differs between two versions. A Secret's values are compared, and then masked. */
export function differencesBetween(live: JsonObject, other: JsonObject, shape: Shape): FieldDifference[] {
  const [here, there] = [comparable(live), comparable(other)];
  const masked = [maskSecret(here, there), maskSecret(there, here)];
  const isGenerated = generatedIn([here, there], shape);
  const defaulted = [live, other].map(defaultedIn);
  const switches = [live, other]
    .flatMap((object) => [...recordedOn(object).values()])
    .map(({ field }) => pathOfPointer(field));
  const mergeOf = putBackOf({ live, source: there, outcome: there, shape });

  function differenceAt(path: FieldPath): FieldDifference {
    const [is, was] = masked.map((version) => locate(version, shape, path)?.value);
    const values = { path, live: is, other: was };
    if (isGenerated(path)) return { ...values, noise: 'generated', obstacle: OBSTACLES.generated };
    if (holdsHidden(was)) return { ...values, obstacle: OBSTACLES.hidden };
    if (switches.some((field) => isWithin(field, path))) return { ...values, obstacle: OBSTACLES.paused };
    const bring = mergeOf([{ path, source: was }]);
    const noise = defaulted.every((isDefault) => isDefault(path)) ? 'default' : undefined;
    return { ...values, noise, bring, obstacle: bring ? undefined : OBSTACLES.unmergeable };
  }

  const shared = diff(here, there, shape).flatMap(({ op, path, before, after }): FieldDifference[] => {
    if (op === 'replace') return [differenceAt(path)];
    if (op !== 'reorder') return [];
    const noise = isGenerated(path) ? 'generated' : undefined;
    return [{ path, live: before, other: after, reordered: true, noise, obstacle: OBSTACLES.unmergeable }];
  });
  const oneSided = [...partsOnlyIn(here, there, shape), ...partsOnlyIn(there, here, shape)].map(differenceAt);
  return [...shared, ...oneSided].toSorted((a, b) =>
    describePath(a.path).localeCompare(describePath(b.path), 'en', { numeric: true }),
  );
}

/** Drift already leaves out defaults and marks, and is masked. */
export function fromDrift({ path, live, source, reordered, hidden, putBack, setBy }: Drift): FieldDifference {
  const obstacle = putBack ? undefined : hidden ? WHY_HIDDEN : OBSTACLES.unmergeable;
  return { path, live, other: source, reordered, bring: putBack, obstacle, setAt: setBy && placeOf(setBy) };
}
