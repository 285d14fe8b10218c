import type { Shape } from '#core/api/schema.ts';
import { renderedAs } from '#core/drift/rendered.ts';
import { diff } from '#core/edit/diff.ts';
import { describePath } from '#core/fields/path.ts';
import { equal, isObject, type Json, type JsonObject, withValue } from '#core/json/value.ts';
import { describeRef, groupKindOf, refOf } from '#core/object/identity.ts';
import { withoutHash } from '#core/source/shadows.ts';
import { type Fix, type WantedChange, withChange } from './fix.ts';

export interface Wish {
  fix: Fix;
  change: WantedChange;
}

/** How a render differs from an earlier one. The sentences name no value, since it may be secret. */
export interface Verdict {
  /** The wishes that the render fulfils. */
  granted: Wish[];
  /** What follows from a generated name that changes with its content. No edit avoids it. */
  renames: string[];
  /** All other differences. */
  strays: string[];
}

const unhashed = (object: JsonObject): JsonObject =>
  withValue(object, ['metadata', 'name'], withoutHash(refOf(object).name));

/** The same object in a render, where a generated name may end in another hash. */
export function counterpartOf(objects: JsonObject[], object: JsonObject): JsonObject | undefined {
  const same = renderedAs(objects, object);
  if (same || equal(unhashed(object), object)) return same;
  const generated = objects.filter((each) => !equal(unhashed(each), each));
  const plain = generated.map(unhashed);
  return generated[plain.findIndex((each) => each === renderedAs(plain, unhashed(object)))];
}

function renamed(value: Json, names: [string, string][]): Json {
  if (typeof value === 'string') return names.reduce((text, [from, to]) => text.replaceAll(from, to), value);
  if (Array.isArray(value)) return value.map((item) => renamed(item, names));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, renamed(child, names)]));
}

const VERBS = {
  add: 'gains',
  remove: 'loses',
  replace: 'gets another value for',
  reorder: 'gets another order of',
};

const describe = (object: JsonObject): string => describeRef(refOf(object));

/** Compares all that two renders hold, to the order of each list. `shapes` only make the paths easier to read. */
export function judge(
  before: JsonObject[],
  after: JsonObject[],
  wishes: Wish[],
  shapes: Map<string, Shape>,
): Verdict {
  const pairs = before.map((old) => ({
    old,
    now: after.find((each) => equal(each, old)) ?? counterpartOf(after, old),
  }));
  const names = pairs.flatMap(({ old, now }): [string, string][] =>
    now && refOf(now).name !== refOf(old).name ? [[refOf(old).name, refOf(now).name]] : [],
  );
  const granted = wishes.filter(({ fix, change }) => {
    const now = counterpartOf(after, fix.object);
    return now && equal(withChange(now, fix, change), now);
  });
  const verdict: Verdict = { granted, renames: [], strays: [] };

  const targets = granted.map(({ fix }) => counterpartOf(before, fix.object));
  for (const { old, now } of pairs) {
    if (!now) {
      verdict.strays.push(`${describe(old)} is left out, and may be deleted.`);
      continue;
    }
    const wanted = granted
      .filter((_, index) => targets[index] === old)
      .reduce((object, { fix, change }) => withChange(object, fix, change), old);
    const expected = renamed(wanted, names);
    if (refOf(now).name !== refOf(old).name)
      verdict.renames.push(
        `${describe(old)} is replaced by ${refOf(now).name}, since its name ends in a hash of its content.`,
      );
    else if (!equal(expected, wanted) && !equal(now, wanted))
      verdict.renames.push(`${describe(old)} refers to the new name. If it runs Pods, they are replaced.`);
    if (equal(now, wanted)) continue;
    const differences = diff(expected, now, shapes.get(groupKindOf(old)) ?? {});
    verdict.strays.push(
      ...differences.map(({ op, path }) => `${describe(old)} ${VERBS[op]} ${describePath(path)}.`),
    );
    // Items that repeat a key can change places with no difference to name.
    if (differences.length === 0 && !equal(expected, now)) verdict.strays.push(`${describe(old)} changes.`);
  }
  const paired = new Set(pairs.map(({ now }) => now));
  const added = after.filter((object) => !paired.has(object) && !before.some((old) => equal(old, object)));
  verdict.strays.push(...added.map((object) => `${describe(object)} is added.`));
  return verdict;
}
