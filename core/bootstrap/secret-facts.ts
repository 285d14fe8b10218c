import type { ObjectRef } from '#core/api/common.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { labelOf, refOf } from '#core/object/identity.ts';
import { CLUSTER_LABEL } from './contract.ts';

/** All that the rules learn of a Secret. It holds join credentials, so its content is dropped as it is read. */
export interface SecretFacts {
  ref: ObjectRef;
  clusterName?: string;
  controllerUid?: string;
  hasValue: boolean;
}

export function secretFacts(secret: JsonObject): SecretFacts {
  const controller = listAt(secret, 'metadata', 'ownerReferences').find((each) => dig(each, 'controller'));
  return {
    ref: refOf(secret),
    clusterName: labelOf(secret, CLUSTER_LABEL),
    controllerUid: stringAt(controller, 'uid'),
    hasValue: Boolean(stringAt(secret, 'data', 'value')),
  };
}
