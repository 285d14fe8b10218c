import type { Contract } from '#core/api/bootstrap.ts';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { labelOf } from '#core/object/identity.ts';
import { CORE_GROUP } from './applies.ts';

export const CLUSTER_LABEL = `${CORE_GROUP}/cluster-name`;

/** Where a config says that its Secret is written. The newest contract comes first, as Cluster API prefers it. */
export const DONE_FLAG: Record<Contract, string[]> = {
  v1beta2: ['status', 'initialization', 'dataSecretCreated'],
  v1beta1: ['status', 'ready'],
};

export const CONTRACTS = Object.keys(DONE_FLAG) as Contract[];

export const contractLabel = (contract: Contract): string => `${CORE_GROUP}/${contract}`;

export function labelledVersions(crd: JsonObject, contract: Contract): string[] {
  const value = labelOf(crd, contractLabel(contract));
  return value ? value.split('_') : [];
}

export const contractOf = (crd: JsonObject): Contract | undefined =>
  CONTRACTS.find((contract) => labelledVersions(crd, contract).length > 0);

const versionsWith = (crd: JsonObject, flag: 'served' | 'storage'): string[] =>
  listAt(crd, 'spec', 'versions')
    .filter((each) => dig(each, flag))
    .flatMap((each) => stringAt(each, 'name') ?? []);

export const servedVersions = (crd: JsonObject): string[] => versionsWith(crd, 'served');

/** Kubernetes' order: v2, v1, v1beta2, v1beta1, v1alpha1, then any other name by the alphabet. */
function newestFirst(a: string, b: string): number {
  const rank = (version: string): number => {
    const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
    return major
      ? ['alpha', 'beta', undefined].indexOf(stage) * 1e12 + Number(major) * 1e6 + Number(minor)
      : -1;
  };
  return rank(b) - rank(a) || a.localeCompare(b, 'en');
}

/** The API versions that the contract label lists, newest first. Cluster API uses only the newest. */
export function contractVersions(crd: JsonObject): string[] {
  const contract = contractOf(crd);
  return contract ? labelledVersions(crd, contract).toSorted(newestFirst) : [];
}

/** The version that Cluster API reads, or if that is not served, the nearest to it. */
export function versionInUse(crd: JsonObject): string {
  const served = servedVersions(crd);
  const candidates = [...contractVersions(crd), ...versionsWith(crd, 'storage'), ...served];
  return candidates.find((version) => served.includes(version)) ?? candidates[0] ?? '';
}

/** A field's type in the version in use: "any" where unknown fields are kept, and nothing if it would be pruned. */
export function typeOfField(crd: JsonObject, path: string[]): string | undefined {
  const name = versionInUse(crd);
  const version = listAt(crd, 'spec', 'versions').find((each) => stringAt(each, 'name') === name);
  let schema: Json | undefined = dig(version, 'schema', 'openAPIV3Schema');
  for (const key of path) {
    const next = dig(schema, 'properties', key) ?? dig(schema, 'additionalProperties');
    if (!next) return dig(schema, 'x-kubernetes-preserve-unknown-fields') ? 'any' : undefined;
    schema = next;
  }
  return stringAt(schema, 'type') ?? 'any';
}

/** The label's contract, or else the one that the schema seems written for. */
export const assumedContract = (crd: JsonObject): Contract =>
  contractOf(crd) ?? (typeOfField(crd, DONE_FLAG.v1beta2) === 'boolean' ? 'v1beta2' : 'v1beta1');

export const kindDefinedBy = (crd: JsonObject): string => stringAt(crd, 'spec', 'names', 'kind') ?? '';
export const groupDefinedBy = (crd: JsonObject): string => stringAt(crd, 'spec', 'group') ?? '';

/** The name under which Cluster API looks for a kind's CRD. It also knows irregular plurals, which this does not. */
export function crdNameFor(group: string, kind: string): string {
  const stem = kind
    .toLowerCase()
    .replace(/(?<=[^aeiou])y$/, 'ie')
    .replace(/(?<=s|x|ch|sh)$/, 'e');
  return `${stem}s.${group}`;
}
