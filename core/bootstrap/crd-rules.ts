import { type JsonObject, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import {
  assumedContract,
  contractLabel,
  contractOf,
  CONTRACTS,
  crdNameFor,
  groupDefinedBy,
  kindDefinedBy,
  labelledVersions,
  servedVersions,
  typeOfField,
  versionInUse,
} from './contract.ts';
import { fail, type Finding, pass, warn } from './findings.ts';

// The rules that hold for a config's CRD and for its template's alike.

export function hasLabel(crd: JsonObject, wanted = assumedContract(crd)): Finding {
  const contract = contractOf(crd);
  if (contract) {
    return pass(
      `${kindDefinedBy(crd)} has the label ${contractLabel(contract)}, and is read as ${versionInUse(crd)}.`,
    );
  }
  return fail(
    `The CRD has no label ${CONTRACTS.map(contractLabel).join(' or ')}, so Cluster API cannot read a ${kindDefinedBy(crd)}.`,
    `Add the label ${contractLabel(wanted)}: ${versionInUse(crd)}.`,
  );
}

export function labelsServedVersions(crd: JsonObject): Finding {
  const served = servedVersions(crd);
  for (const contract of CONTRACTS) {
    const strays = labelledVersions(crd, contract).filter((version) => !served.includes(version));
    if (strays.length === 0) continue;
    // Only the preferred label is read, so a stale older one breaks nothing yet.
    return (contract === contractOf(crd) ? fail : warn)(
      `The label ${contractLabel(contract)} names ${strays.map((each) => `"${each}"`).join(', ')}, which the CRD does not serve.`,
      `Name only served versions (${served.join(', ') || 'there is none'}), joined by "_".`,
    );
  }
  return pass(`No label names a version other than the served ${served.join(', ')}.`);
}

export function isNamespaced(crd: JsonObject): Finding {
  const kind = kindDefinedBy(crd);
  if (stringAt(crd, 'spec', 'scope') === 'Namespaced') return pass(`${kind} is namespaced.`);
  return fail(`${kind} is cluster-scoped.`, 'Create the CRD anew with spec.scope: Namespaced.');
}

export function isNamedForKind(crd: JsonObject): Finding {
  const kind = kindDefinedBy(crd);
  const { name } = refOf(crd);
  const wanted = crdNameFor(groupDefinedBy(crd), kind);
  if (name === wanted) return pass(`The CRD is named ${name}.`);
  const fix = 'Create the CRD anew, with the plural of its kind in spec.names.plural.';
  return kind.endsWith('Config')
    ? fail(`The CRD is named ${name}, but Cluster API looks for ${wanted}.`, fix)
    : warn(`The CRD is named ${name}. Unless the plural is irregular, Cluster API looks for ${wanted}.`, fix);
}

export function hasListKind(crd: JsonObject): Finding {
  const wanted = `${kindDefinedBy(crd)}List`;
  const found = stringAt(crd, 'spec', 'names', 'listKind') ?? wanted;
  if (found === wanted) return pass(`The list kind is ${found}.`);
  return fail(`The list kind is ${found}.`, `Set spec.names.listKind to ${wanted}.`);
}

export function hasField(crd: JsonObject, path: string[], type: string): Finding {
  const field = path.join('.');
  const where = `${kindDefinedBy(crd)} ${versionInUse(crd)}`;
  const found = typeOfField(crd, path);
  const fix = `Declare ${field} with type ${type}.`;
  if (found === type) return pass(`${where} has ${field}.`);
  if (found === 'any') return warn(`${where} would keep ${field}, but does not declare its type.`, fix);
  if (found) return fail(`In ${where}, ${field} has type ${found}.`, fix);
  return fail(`${where} has no ${field}, so the API server would drop it.`, fix);
}
