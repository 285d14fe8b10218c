import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import type { Collection } from '#server/cluster/resources/reflector.ts';

/** A source at one revision. */
export interface Artifact {
  revision: string;
  build(): Promise<JsonObject[]>;
}

/** Where the stand-in gets the manifests of a Kustomization. */
export interface Source {
  /** A change to one of these may be a new revision. Their namespace, if any, is the only one that is served. */
  objects: Collection;
  /** Nothing if the Kustomization is not built from this source. */
  artifactOf(kustomization: JsonObject): Promise<Artifact | undefined>;
}

export function sourceNameOf(kustomization: JsonObject): Pick<ObjectRef, 'namespace' | 'name'> | undefined {
  const source = objectAt(kustomization, 'spec', 'sourceRef');
  const name = stringAt(source, 'name');
  const namespace = stringAt(source, 'namespace') ?? stringAt(kustomization, 'metadata', 'namespace');
  return name ? { namespace, name } : undefined;
}
