import type { BootstrapReport, Contract } from '#core/api/bootstrap.ts';
import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { coreHasAccess } from './access.ts';
import {
  assumedContract,
  contractOf,
  crdNameFor,
  DONE_FLAG,
  groupDefinedBy,
  kindDefinedBy,
  typeOfField,
} from './contract.ts';
import {
  hasField,
  hasLabel,
  hasListKind,
  isNamedForKind,
  isNamespaced,
  labelsServedVersions,
} from './crd-rules.ts';
import { fail, type Finding, known, pass, type Reading, unread, warn } from './findings.ts';

export interface Provider {
  crd: JsonObject;
  template: Reading;
  /** The ClusterRoles that aggregate to the core controller's. */
  roles: Reading<JsonObject[]>;
}

export const templateCrdName = (crd: JsonObject): string =>
  crdNameFor(groupDefinedBy(crd), `${kindDefinedBy(crd)}Template`);

function failureFields(crd: JsonObject, contract: Contract): Finding {
  const fields = 'status.failureReason and status.failureMessage';
  const types = ['failureReason', 'failureMessage'].map((key) => typeOfField(crd, ['status', key]));
  if (contract === 'v1beta2') {
    return types.includes('string')
      ? warn(`${fields} have no meaning in v1beta2.`, 'Report failures as conditions.')
      : pass('It has no failure fields, which conditions replace in v1beta2.');
  }
  return types.every((type) => type === 'string')
    ? pass(`It has ${fields}.`)
    : warn('It cannot report a terminal failure.', `Declare ${fields} with type string.`);
}

function conditions(crd: JsonObject): Finding {
  return typeOfField(crd, ['status', 'conditions']) === 'array'
    ? pass('It has status.conditions, for Ready and Paused.')
    : warn(
        'It declares no list status.conditions, so it cannot say why it waits or confirm a pause.',
        'Declare status.conditions, and report Ready and Paused in it.',
      );
}

function templateFindings({ crd, template }: Provider): Record<string, Finding> {
  const name = templateCrdName(crd);
  if (isFailure(template)) return { template: unread(`the CRD ${name}`, template) };
  const kind = `${kindDefinedBy(crd)}Template`;
  if (!template || kindDefinedBy(template) !== kind) {
    const fix = 'Add it, with spec.template.spec: MachineDeployments make their configs from it.';
    return { template: fail(`No CRD named ${name} defines ${kind}.`, fix) };
  }
  const see = refOf(template);
  const linked = (finding: Finding): Finding => (finding.result === 'pass' ? finding : { ...finding, see });
  const label = hasLabel(template, assumedContract(crd));
  const versions = labelsServedVersions(template);
  return {
    template: pass(`${kind} is defined.`, see),
    'template-label': linked(versions.result === 'pass' ? label : versions),
    'template-scope': linked(isNamespaced(template)),
    'template-list-kind': linked(hasListKind(template)),
    'template-spec': linked(hasField(template, ['spec', 'template', 'spec'], 'object')),
  };
}

/** Each rule stands alone: one mistake fails one rule. Scripts depend on the ids. */
export function checkProvider(provider: Provider): BootstrapReport {
  const { crd, template, roles } = provider;
  const contract = assumedContract(crd);
  const plurals = [crd, known(template)].flatMap((each) => stringAt(each, 'spec', 'names', 'plural') ?? []);
  const findings = {
    'contract-label': hasLabel(crd),
    'label-versions': labelsServedVersions(crd),
    scope: isNamespaced(crd),
    'crd-name': isNamedForKind(crd),
    'list-kind': hasListKind(crd),
    'data-secret-name': hasField(crd, ['status', 'dataSecretName'], 'string'),
    'done-flag': hasField(crd, DONE_FLAG[contract], 'boolean'),
    'failure-fields': failureFields(crd, contract),
    conditions: conditions(crd),
    ...templateFindings(provider),
    'core-access': coreHasAccess(groupDefinedBy(crd), plurals, roles),
  };
  return {
    subject: 'provider',
    contract: contractOf(crd) ?? null,
    checks: Object.entries(findings).map(([id, finding]) => ({ id, ...finding })),
  };
}
