import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import { invalidAt } from '#core/api/invalid-at.ts';
import type { Created, CreateRequest } from '#core/api/lifecycle.ts';
import { assertMeant, binaryWarnings } from '#core/edit/secret-changes.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { newObjectFrom, withName } from '#core/lifecycle/new-object.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { describeRef, refOf, resourceVersionOf } from '#core/object/identity.ts';
import { describeWarnings, mapYaml } from '#core/yaml/source-map.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { confirmed } from '#server/operations/write/confirm.ts';
import { explainFailedWrite } from '#server/operations/write/refusal.ts';
import { signWrite } from '#server/operations/who.ts';

/**
 * An apply that creates ignores the resourceVersion, and one that updates must match it. No object has
 * this one, since etcd's first write is revision 2, so the apply can only create.
 */
const NO_OBJECTS_VERSION = '1';

async function refuseIfTaken(client: ClusterClient, ref: ObjectRef): Promise<void> {
  try {
    await getObject(client, ref);
  } catch (error) {
    if (isFailure(error, 'not-found', 'forbidden')) return;
    throw error;
  }
  const message = `${describeRef(ref)} already exists. Choose another name, or open it and edit it.`;
  throw new Failure('exists', message, { problems: [{ pointer: '/metadata/name', message }] });
}

async function send(client: ClusterClient, object: JsonObject): Promise<ClusterReply> {
  try {
    const guarded = withValue(object, ['metadata', 'resourceVersion'], NO_OBJECTS_VERSION);
    return await applyObject(client, guarded, { manager: EDIT_MANAGER, strict: true });
  } catch (error) {
    if (isFailure(error, 'conflict')) await refuseIfTaken(client, refOf(object));
    if (isFailure(error, 'not-found')) throw invalidAt(['metadata', 'namespace'], error.message);
    throw explainFailedWrite(error, object);
  }
}

const isOurs = (object: JsonObject): boolean =>
  entriesOf(object).some(({ manager }) => manager === EDIT_MANAGER);

async function create(
  client: ClusterClient,
  manifest: JsonObject,
  fallbackNamespace: string,
): Promise<Created> {
  const { namespaced } = await findResource(client, refOf(manifest)).catch((error: unknown) => {
    throw isFailure(error, 'not-found') ? invalidAt(['kind'], error.message) : error;
  });
  const namespace = namespaced ? refOf(manifest).namespace || fallbackNamespace : undefined;
  const object = withValue(manifest, ['metadata', 'namespace'], namespace);
  const ref = refOf(object);

  // An aggregated API need not honour the guard on the resourceVersion.
  await refuseIfTaken(client, ref);
  try {
    const { body, warnings, reread } = await confirmed(client, object, () => send(client, object), isOurs);
    const resourceVersion = reread ? undefined : resourceVersionOf(body);
    await signWrite(client, { verb: 'created', object: body, manager: EDIT_MANAGER, resourceVersion });
    return { ref, warnings };
  } catch (error) {
    // A generated name is known nowhere else, and trying again would make another.
    throw error instanceof Unconfirmed ? withNote(error, `Look for ${describeRef(ref)}.`) : error;
  }
}

export async function createObject(
  client: ClusterClient,
  { yaml, namespace, binary }: CreateRequest,
): Promise<Created> {
  const source = mapYaml(yaml);
  try {
    const manifest = withName(newObjectFrom(source.value));
    if (binary) assertMeant(manifest, {}, manifest, binary);
    const doubts = binary ? [] : binaryWarnings(manifest, {}, manifest);
    const { ref, warnings } = await create(client, manifest, namespace || client.namespace);
    return { ref, warnings: [...describeWarnings(source.warnings), ...doubts, ...warnings] };
  } catch (error) {
    if (!isFailure(error) || !error.details.problems) throw error;
    const problems = error.details.problems.map((problem) =>
      problem.pointer === undefined
        ? problem
        : { ...problem, line: source.lineNear(fromPointer(problem.pointer)) },
    );
    throw new Failure(error.code, error.message, { problems });
  }
}
