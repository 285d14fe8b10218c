import type { EditRequest, Overlap } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { describePath, fieldsPath } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import {
  dig,
  equal,
  isObject,
  type Json,
  type JsonObject,
  member,
  objectAt,
  withValue,
} from '#core/json/value.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { IDENTITY_FIELDS } from '#core/object/well-known.ts';
import { HIDDEN, isSecret, maskSecret } from '#core/secrets/mask.ts';
import { unmaskSecret, withDataOnly } from '#core/secrets/unmask.ts';
import { merge } from './merge.ts';

export interface Draft extends Pick<EditRequest, 'resourceVersion'> {
  base: Json;
  draft: Json;
}

function asManifest(value: Json, live: JsonObject): JsonObject {
  if (!isObject(value))
    throw new Failure('invalid', 'The text is not a manifest: it needs apiVersion, kind and metadata.');
  const problems = IDENTITY_FIELDS.filter((keys) => !equal(dig(value, ...keys), dig(live, ...keys))).map(
    (keys) => {
      const real = dig(live, ...keys);
      const expected = typeof real === 'string' ? `must stay ${real}` : 'must stay unset';
      return {
        message: `${keys.join('.')} ${expected}: an edit cannot make this another object.`,
        pointer: toPointer(keys),
      };
    },
  );
  if (problems.length > 0)
    throw new Failure('invalid', problems.map(({ message }) => message).join('\n'), { problems });
  return withDataOnly(manifestOf(value));
}

/** A Secret's base may show values, as it does after a reveal. One that the draft leaves as it was is no edit. */
function withRevealedHidden(secret: JsonObject, base: JsonObject): JsonObject {
  if (!isSecret(secret)) return secret;
  return Object.entries(objectAt(base, 'data'))
    .filter(([key, opened]) => dig(secret, 'data', key) === opened)
    .reduce((rest, [key]) => withValue(rest, ['data', key], HIDDEN), secret);
}

/** A hidden value cannot show that it was rotated, so any write since the base may have been that. */
function hiddenOverlaps(
  base: JsonObject,
  mine: JsonObject,
  live: JsonObject,
  shape: Shape,
  hasMoved: boolean,
): Overlap[] {
  return [['data'], ['metadata', 'annotations']].flatMap((keys) =>
    Object.entries(objectAt(base, ...keys)).flatMap(([key, opened]) => {
      const [typed, current] = [mine, live].map((object) => dig(object, ...keys, key));
      const mayBeRotated = opened === HIDDEN ? hasMoved : keys[0] === 'data' && opened !== current;
      if (!mayBeRotated || typed === HIDDEN || current === undefined || equal(typed, current)) return [];
      const path = fieldsPath(...keys, key);
      return [{ pointer: toPointer(stepsOf(live, shape, path)), path, mine: typed, theirs: HIDDEN }];
    }),
  );
}

function staleFailure(overlaps: Overlap[], mine: JsonObject, live: JsonObject, shape: Shape): Failure {
  const masked = maskSecret(mine, live);
  const shown = overlaps.map((overlap) => ({ ...overlap, mine: locate(masked, shape, overlap.path)?.value }));
  const names = overlaps.map(({ path }) => describePath(path)).join(', ');
  const verb = isSecret(live) ? 'may have changed' : 'changed';
  return new Failure(
    'stale',
    `Someone else ${verb} ${names} since you opened it. Choose which value to keep.`,
    {
      overlaps: shown,
    },
  );
}

/** The manifest that the object should have: the draft's changes, merged into the object as it is now. */
export function targetOf(
  { base, draft, resourceVersion }: Draft,
  live: JsonObject,
  shape: Shape,
): JsonObject {
  const typed = asManifest(draft, live);
  const opened = asManifest(base, live);
  const mine = withRevealedHidden(typed, opened);
  const { merged, overlaps } = merge(
    withRevealedHidden(opened, opened),
    mine,
    maskSecret(manifestOf(live)),
    shape,
  );
  const hasMoved = resourceVersion !== undefined && resourceVersion !== resourceVersionOf(live);
  if (isSecret(live)) overlaps.push(...hiddenOverlaps(opened, mine, live, shape, hasMoved));
  if (overlaps.length > 0) throw staleFailure(overlaps, mine, live, shape);
  return unmaskSecret(merged, live);
}

/** What the draft changes in vain, because only the cluster writes it. */
export function ignoredEdits({ base, draft }: Draft): string[] {
  if (!isObject(base) || !isObject(draft)) return [];
  const kept = objectAt(manifestOf(draft), 'metadata');
  const ignored = Object.keys(objectAt(draft, 'metadata'))
    .filter((key) => member(kept, key) === undefined)
    .map((key) => `metadata.${key}`);
  if (draft.status !== undefined && !equal(base.status, draft.status)) ignored.push('status');
  return ignored.map((field) => `${field} is written by the cluster, so your change to it is left out.`);
}
