import type { Contract } from '#core/api/bootstrap.ts';
import { CORE_GROUP } from '#core/bootstrap/applies.ts';
import { contractLabel } from '#core/bootstrap/contract.ts';
import type { JsonObject } from '#core/json/value.ts';
import { STAND_IN_LABEL } from '../gitops/names.ts';

const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const TEXT = { type: 'string' };
const FLAG = { type: 'boolean' };

const fields = (properties: JsonObject): JsonObject => ({ type: 'object', properties });

const STATUS: Record<Contract, JsonObject> = {
  v1beta1: { ready: FLAG, failureReason: TEXT, failureMessage: TEXT },
  v1beta2: { initialization: fields({ dataSecretCreated: FLAG }) },
};

function definition(
  apiVersion: string,
  kind: string,
  properties: JsonObject,
  contract?: Contract,
): JsonObject {
  const [group = '', name = ''] = apiVersion.split('/');
  const plural = `${kind.toLowerCase()}s`;
  const description = "The sandbox's stand-in for a kind of Cluster API. No controller acts on it.";
  const schema = { openAPIV3Schema: { ...fields(properties), description } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group}`,
      labels: { [STAND_IN_LABEL]: 'true', ...(contract && { [contractLabel(contract)]: name }) },
    },
    spec: {
      group,
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [{ name, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

export function coreDefinition(kind: string): JsonObject {
  const spec = kind === 'Cluster' ? { ...ANYTHING, properties: { paused: FLAG } } : ANYTHING;
  return definition(`${CORE_GROUP}/v1beta2`, kind, { spec, status: ANYTHING });
}

/** The least that keeps the contract. */
export function configDefinition(group: string, kind: string, contract: Contract = 'v1beta2'): JsonObject {
  const conditions = { type: 'array', items: ANYTHING };
  const status = fields({ dataSecretName: TEXT, conditions, ...STATUS[contract] });
  return definition(`${group}/v1`, kind, { spec: ANYTHING, status }, contract);
}

export function templateDefinition(group: string, kind: string, contract: Contract = 'v1beta2'): JsonObject {
  const spec = fields({ template: fields({ spec: ANYTHING }) });
  return definition(`${group}/v1`, `${kind}Template`, { spec }, contract);
}

/** It claims v1beta2 with the status of v1beta1, and has no template and no ClusterRole. */
export function brokenDefinition(group: string, kind: string): JsonObject {
  const status = fields({ dataSecretName: TEXT, ...STATUS.v1beta1 });
  return definition(`${group}/v1`, kind, { spec: ANYTHING, status }, 'v1beta2');
}
