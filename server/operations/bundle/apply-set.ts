import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import {
  applySetId,
  managersOf,
  type MemberScope,
  PART_OF,
  parentManifest,
  qualifiedKind,
  recordedScope,
  membersAmong,
} from '#core/bundle/apply-set.ts';
import type { JsonObject } from '#core/json/value.ts';
import { BUNDLE_MANAGER } from '#core/fields/manager-names.ts';
import { describeRef, groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { applyObject, listObjects } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { findObject, type Run } from './run.ts';

/**
 * What the record says, if there is one, with this run's manager added.
 * A record that names no manager goes on naming none until its members can be listed, or it would lose them.
 */
export async function readScope({ client, manager }: Run, parent?: ObjectRef): Promise<MemberScope> {
  const scope = recordedScope(parent && (await findObject(client, parent)));
  try {
    const members = parent && scope.managers.length === 0 ? await listMembers(client, parent, scope) : [];
    return { ...scope, managers: [...managersOf(scope, members), manager] };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return scope;
  }
}

export async function recordScope(
  client: ClusterClient,
  parent: ObjectRef,
  scope: MemberScope,
  deleting = false,
): Promise<void> {
  await applyObject(client, parentManifest(parent, scope, deleting), {
    manager: BUNDLE_MANAGER,
    force: true,
  }).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
    throw new Failure(
      error.code,
      `The bundle's record, ${describeRef(parent)}, cannot be written: ${error.message}`,
    );
  });
}

/** Every member that exists. Throws rather than leave one out. */
export async function listMembers(
  client: ClusterClient,
  parent: ObjectRef,
  { kinds, namespaces, managers }: MemberScope,
): Promise<JsonObject[]> {
  if (kinds.length === 0) return [];
  const { resources, failures } = await discover(client, { fresh: true });
  const broken = failures.find(({ apiVersion }) =>
    kinds.some((kind) => kind.endsWith(`.${groupOf(apiVersion)}`)),
  );
  if (broken)
    throw new Failure(
      'unavailable',
      `The bundle's members in ${broken.apiVersion} cannot be listed. ${broken.message}`,
    );

  const places = [...new Set([parent.namespace, ...namespaces])];
  const lists = resources
    .filter((resource) => kinds.includes(qualifiedKind(resource)))
    .flatMap((resource) =>
      (resource.namespaced ? places : [undefined]).map((namespace) => ({ resource, namespace })),
    );
  const labelSelector = `${PART_OF}=${applySetId(parent)}`;
  const found = await pMap(
    lists,
    ({ resource, namespace }) => listObjects(client, resource, { namespace, labelSelector }),
    {
      concurrency: CONCURRENT_KINDS,
    },
  );
  return membersAmong(found.flat(), parent, managers);
}
