import type { Shape } from '#core/api/schema.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { type Steps, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal, type Json, type JsonObject, member, withValue } from '#core/json/value.ts';
import { groupOf, refOf } from '#core/object/identity.ts';
import { writeYaml } from '#core/yaml/write.ts';

const MARKS = ['labels', 'annotations'];

interface Operation {
  op: 'add' | 'remove' | 'test';
  steps: Steps;
  value?: Json;
}

/** Git may order a list otherwise than the cluster. The build must then fail, not patch the wrong item. */
function guards(item: Json, { keys = [], keyDefaults }: Shape, steps: Steps): Operation[] {
  // Git may leave out a key that has its default value.
  const present = keys.filter((key) => ![undefined, member(keyDefaults, key)].includes(member(item, key)));
  return present.map((key) => ({ op: 'test', steps: [...steps, key], value: member(item, key) }));
}

function operations(before: Json | undefined, after: Json, shape: Shape, steps: Steps): Operation[] {
  if (equal(before, after)) return [];
  const whole: Operation[] = [{ op: 'add', steps, value: after }];
  const list = Array.isArray(after);
  if (list !== Array.isArray(before) || (list && !shape.keys)) return whole;
  const divisible = { ...shape, atomic: undefined };
  const [old, next] = [childrenOf(before, divisible), childrenOf(after, divisible)];
  if (!old || !next) return whole;

  const [had, has] = [old, next].map((children) => new Map(children.map((child) => [child.segment, child])));
  const kept = old.filter(({ segment }) => has?.has(segment));
  const continued = next.filter(({ segment }) => had?.has(segment));
  const repeats = had?.size !== old.length || has?.size !== next.length;
  if (list && (repeats || kept.some(({ segment }, index) => segment !== continued[index]?.segment)))
    return whole;

  // From the last item to the first, so that a removal moves nothing that is still to be patched.
  const changes = (list ? old.toReversed() : old).flatMap(({ segment, step, value, shape: inner }) => {
    const [at, now] = [[...steps, step], has?.get(segment)];
    const inside: Operation[] = now ? operations(value, now.value, inner, at) : [{ op: 'remove', steps: at }];
    return inside.length > 0 ? [...guards(value, shape, at), ...inside] : [];
  });
  const added = next.filter(({ segment }) => !had?.has(segment));
  return [
    ...changes,
    ...added.map(({ step, value }): Operation => ({ op: 'add', steps: [...steps, step], value })),
  ];
}

/** Kustomize's merge reorders lists, cannot change a type, and sets a deleted annotation to "null". */
function merges({ steps, value }: Operation, before: JsonObject): boolean {
  const old = valueAtSteps(before, steps);
  if (steps.some((step) => typeof step === 'number' || step.startsWith('$'))) return false;
  return (
    value !== undefined && typeof value !== 'object' && (old === undefined || typeof old === typeof value)
  );
}

const jsonPatch = (changes: Operation[]): Json =>
  changes.map(({ op, steps, value }) => ({
    op,
    path: toPointer(steps),
    ...(value === undefined ? {} : { value }),
  }));

function mergePatch(changes: Operation[], before: JsonObject): Json {
  const { apiVersion, kind, name } = refOf(before);
  return changes.reduce<JsonObject>(
    (patch, { steps, value }) => withValue(patch, steps.map(String), value ?? null),
    {
      apiVersion,
      kind,
      metadata: { name },
    },
  );
}

/** Reconcilers add labels and annotations, so Git may lack the map, and a JSON Patch cannot add to a missing one. */
function patchesOf(changes: Operation[], before: JsonObject): Json[] {
  if (changes.every((change) => merges(change, before))) return [mergePatch(changes, before)];
  const marks = changes.filter(
    (change) => merges(change, before) && MARKS.includes(String(change.steps.at(-2))),
  );
  const rest = jsonPatch(changes.filter((change) => !marks.includes(change)));
  return marks.length > 0 ? [rest, mergePatch(marks, before)] : [rest];
}

/**
 * The `patches` of a kustomization.yaml that turn `before` into `after`, or undefined if they are equal.
 * It is a merge patch where that is exact, and otherwise a JSON Patch. `redact` sees each value that it sets.
 */
export function gitPatch(
  before: JsonObject,
  after: JsonObject,
  shape: Shape,
  redact = (value: Json, _steps: Steps): Json => value,
): string | undefined {
  const changes = operations(before, after, shape, []).map((change) =>
    change.value === undefined ? change : { ...change, value: redact(change.value, change.steps) },
  );
  if (changes.length === 0) return undefined;
  const { apiVersion, kind, name } = refOf(before);
  const group = groupOf(apiVersion);
  // The name is a regular expression. There is no namespace, which a kustomization often sets after patching.
  const target = { ...(group ? { group } : {}), kind, name: name.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&') };
  return writeYaml({
    patches: patchesOf(changes, before).map((patch) => ({ target: { ...target }, patch: writeYaml(patch) })),
  });
}
