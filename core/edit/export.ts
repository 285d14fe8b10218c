import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { fromPointer, type Steps } from '#core/json/pointer.ts';
import { dig, equal, isObject, type Json, type JsonObject, withValue } from '#core/json/value.ts';
import { withoutAssigned } from '#core/object/assigned-fields.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { LAST_APPLIED, REVISION } from '#core/object/well-known.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import { RECORD_FIELDS, recordedOn } from '#core/pause/record.ts';
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { gitPatch } from './git-patch.ts';

type Base = Pick<ObjectView, 'uid' | 'yaml' | 'shape'>;

const BOOKKEEPING = [
  ['metadata', 'annotations', LAST_APPLIED],
  ['metadata', 'annotations', REVISION],
  ...RECORD_FIELDS.map(fromPointer),
];
const SECRET_NOTE = `# The values of this Secret are left out. Replace each ${HIDDEN} before you apply it.\n`;

/** Puts back what Kadastre's pauses switched: in Git, a pause would never end. */
function unpaused(object: JsonObject, uid: string): JsonObject {
  const records = recordedOn(withValue(object, ['metadata', 'uid'], uid)).values();
  return [...records].reduce((result, { field, value, previous }) => {
    const inForce = (valueAtPointer(result, field) ?? null) === value;
    return inForce
      ? withValue(result, fromPointer(field), 'value' in previous ? previous.value : undefined)
      : result;
  }, object);
}

function cleanObject(text: string, uid: string): JsonObject {
  const object = readYaml(text);
  if (!isObject(object)) throw new Failure('invalid', 'The text is not a manifest.');
  let clean = withoutAssigned(manifestOf(unpaused(object, uid)));
  for (const keys of BOOKKEEPING) clean = withValue(clean, keys, undefined);
  for (const map of ['annotations', 'labels']) {
    if (equal(dig(clean, 'metadata', map), {})) clean = withValue(clean, ['metadata', map], undefined);
  }
  return clean;
}

/** The cluster's values arrive hidden. This hides those that were typed. */
function hideValues(value: Json, steps: Steps): Json {
  if (steps.length > 0 && steps[0] !== 'data' && steps[0] !== 'stringData') return value;
  if (!isObject(value)) return HIDDEN;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, hideValues(child, [...steps, key])]),
  );
}

/** The draft without what the cluster, kubectl and Kadastre keep on an object. */
export function exportManifest(text: string, base: Base): string {
  const clean = cleanObject(text, base.uid);
  const secret = isSecret(cleanObject(base.yaml, base.uid));
  return secret ? SECRET_NOTE + writeYaml(hideValues(clean, [])) : writeYaml(clean);
}

/** The draft's change, for a kustomization.yaml. */
export function exportPatch(text: string, base: Base): string {
  const before = cleanObject(base.yaml, base.uid);
  const secret = isSecret(before);
  const patch = gitPatch(before, cleanObject(text, base.uid), base.shape, secret ? hideValues : undefined);
  if (patch === undefined) throw new Failure('invalid', 'This changes nothing that belongs in Git.');
  return secret ? SECRET_NOTE + patch : patch;
}
