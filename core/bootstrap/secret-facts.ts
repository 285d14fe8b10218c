import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { labelOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { CLUSTER_LABEL } from './contract.ts';

/** All that the rules learn of a Secret. It holds join credentials, so its content is dropped as it is read. */
export interface SecretFacts {
  ref: ObjectRef;
  clusterName?: string;
  controllerUid?: string;
  hasValue: boolean;
}

export function secretFacts(secret: JsonObject): SecretFacts {
  return {
    ref: refOf(secret),
    clusterName: labelOf(secret, CLUSTER_LABEL),
    controllerUid: controllerOf(secret)?.uid,
    hasValue: Boolean(stringAt(secret, 'data', 'value')),
  };
}
