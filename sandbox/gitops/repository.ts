import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { labelOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { objectsOf } from '../writes.ts';
import { STAND_IN_LABEL } from './names.ts';
import { type Source, sourceNameOf } from './source.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

/** A "Git" that needs no program: a ConfigMap. The key `apps.yaml` holds what the path `./apps` would build. */
export function repositoryObject(namespace: string, name: string, files: Record<string, string>): JsonObject {
  const metadata = { namespace, name, labels: { [STAND_IN_LABEL]: 'true' } };
  return { ...CONFIG_MAP, metadata, data: files };
}

export function configMapSource(client: ClusterClient): Source {
  return {
    objects: { ...CONFIG_MAP, labelSelector: `${STAND_IN_LABEL}=true` },
    async artifactOf(kustomization) {
      const name = sourceNameOf(kustomization);
      const found = name && (await findObject(client, { ...CONFIG_MAP, ...name }));
      if (!found || labelOf(found, STAND_IN_LABEL) !== 'true') return undefined;
      return { revision: revisionOf(found), build: async () => manifestsOf(found, kustomization) };
    },
  };
}

export async function findObject(client: ClusterClient, ref: ObjectRef): Promise<JsonObject | undefined> {
  try {
    return await getObject(client, ref);
  } catch (error) {
    if (isFailure(error, 'not-found')) return undefined;
    throw error;
  }
}

export function revisionOf(repository: JsonObject): string {
  return `stand-in@sha1:${createHash('sha1').update(stringifyJson(repository.data)).digest('hex')}`;
}

function manifestsOf(repository: JsonObject, kustomization: JsonObject): JsonObject[] {
  const file = `${posix.basename(stringAt(kustomization, 'spec', 'path') ?? '.')}.yaml`;
  const text = stringAt(repository, 'data', file);
  if (text === undefined) throw new Failure('invalid', `The repository's ConfigMap has no key ${file}.`);
  return objectsOf(text);
}
