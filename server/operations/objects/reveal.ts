import { isUtf8 } from 'node:buffer';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { Revealed } from '#core/api/object.ts';
import { stringAt } from '#core/json/value.ts';
import { describeRef, resourceVersionOf } from '#core/object/identity.ts';
import { isSecret } from '#core/secrets/mask.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';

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
