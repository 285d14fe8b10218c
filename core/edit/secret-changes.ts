import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import type { PlannedChange } from './describe.ts';
import { locate } from '#core/fields/locate.ts';
import { type Json, type JsonObject, objectAt } from '#core/json/value.ts';
import { doubtfulValues } from '#core/secrets/binary.ts';
import { HIDDEN, isSecret, maskSecret } from '#core/secrets/mask.ts';

/** The changes between two versions of an object, with a Secret's values hidden on both sides. */
export function maskChanges(
  changes: PlannedChange[],
  before: JsonObject,
  after: JsonObject,
  shape: Shape,
): PlannedChange[] {
  if (!isSecret(before)) return changes;
  const [was, is] = [maskSecret(before, after), maskSecret(after, before)];
  return changes.map((change) =>
    change.op === 'reorder'
      ? change
      : {
          ...change,
          before: locate(was, shape, change.path)?.value,
          after: locate(is, shape, change.path)?.value,
        },
  );
}

const PLAIN_VALUE_THEN_COMMENT = /^ +[\w.-]+: +(?!<hidden>)[^\s"'|>#][^#]*\s#/;

/** The review hides a Secret's values, so the user could not see for themselves that one was cut short. */
export function cutValues(secret: JsonObject, text: string): string[] {
  if (!isSecret(secret)) return [];
  return text
    .split('\n')
    .flatMap((line, index) =>
      PLAIN_VALUE_THEN_COMMENT.test(line)
        ? `On line ${index + 1}, all from the # on is a comment, and is not stored. Quote the value if it belongs to it.`
        : [],
    );
}

/** Refuses a value that decodes to binary, unless it is `meant` to. */
export function assertMeant(live: JsonObject, base: Json, draft: Json, meant: string[]): void {
  const problems = isSecret(live) ? doubtfulValues(base, draft, meant) : [];
  if (problems.length > 0)
    throw new Failure('invalid', problems.map(({ message }) => message).join('\n'), { problems });
}

/** The same doubts as warnings, for a caller that cannot be asked. */
export function binaryWarnings(secret: JsonObject, base: Json, draft: Json): string[] {
  return isSecret(secret) ? doubtfulValues(base, draft).map(({ message }) => message) : [];
}

/** A copy is known by the value that it holds, so it comes into view once that value is replaced. */
export function uncoveredCopies(before: JsonObject, after: JsonObject): string[] {
  const annotationsOf = (object: JsonObject): JsonObject => objectAt(object, 'metadata', 'annotations');
  const shown = annotationsOf(maskSecret(after));
  return Object.entries(annotationsOf(maskSecret(after, before)))
    .filter(([key, value]) => value === HIDDEN && shown[key] !== HIDDEN)
    .map(
      ([key]) =>
        `The annotation ${key} holds a copy of the old value, which will no longer be hidden. Change or remove it too.`,
    );
}
