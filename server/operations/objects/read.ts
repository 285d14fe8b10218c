import { isUtf8 } from 'node:buffer';
import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView, Revealed } from '#core/api/object.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { heldElsewhere } from '#core/fields/other-versions.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { createdAtOf, describeRef, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { shownOf } from '#core/object/shown.ts';
import { openRolloutOf } from '#core/readiness/readiness.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { kindSchemaOf } from '#core/schema/kind-schema.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { openApiDocument } from '#server/cluster/resources/openapi.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { witnesses } from '#server/operations/witnesses.ts';

/** What the page is shown of an object. A Secret's values are masked. */
export async function viewOf(client: ClusterClient, object: JsonObject): Promise<ObjectView> {
  const shape = await shapeOf(client, object);
  return {
    uid: uidOf(object),
    resourceVersion: resourceVersionOf(object),
    createdAt: createdAtOf(object),
    deletingSince: stringAt(object, 'metadata', 'deletionTimestamp'),
    yaml: writeYaml(shownOf(object)),
    fields: ownedFields(object, shape),
    heldElsewhere: heldElsewhere(object, shape),
    hasPodSpec: podSpecsIn(object).length > 0,
    rollout: openRolloutOf(object, Date.now()),
    shape,
  };
}

export async function readObject(client: ClusterClient, ref: ObjectRef): Promise<ObjectView> {
  const object = await getObject(client, ref);
  void witnesses.get(client)?.(ref);
  return viewOf(client, object);
}

export async function readSchema(client: ClusterClient, kind: KindRef): Promise<{ schema?: KindSchema }> {
  const document = await openApiDocument(client, kind.apiVersion);
  return { schema: document && kindSchemaOf(document, kind) };
}

/** The only operation whose result holds a Secret's value. */
export async function revealValue(client: ClusterClient, ref: ObjectRef, key: string): Promise<Revealed> {
  if (!isSecret(ref))
    throw new Failure('invalid', `${describeRef(ref)} is not a Secret, so nothing in it is hidden.`);
  const secret = await getObject(client, ref);
  const stored = stringAt(secret, 'data', key);
  if (stored === undefined) throw new Failure('not-found', `${describeRef(ref)} has no key ${key}.`);
  const bytes = Buffer.from(stored, 'base64');
  const resourceVersion = resourceVersionOf(secret);
  return isUtf8(bytes)
    ? { resourceVersion, encoding: 'text', value: bytes.toString() }
    : { resourceVersion, encoding: 'base64', value: stored };
}
