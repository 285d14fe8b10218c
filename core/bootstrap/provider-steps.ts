import { isFailure } from '#core/api/failure.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { conditionOf } from '#core/readiness/conditions.ts';
import { assumedContract, CLUSTER_LABEL, CONTRACTS, DONE_FLAG, typeOfField } from './contract.ts';
import { fail, type Finding, known, pass, unread, warn } from './findings.ts';
import { clusterNameOf, secretNameOnConfig, secretNameOnMachine } from './machine.ts';
import { needsNoConfig, type MachineObjects } from './machine-objects.ts';
import type { SecretFacts } from './secret-facts.ts';

// The steps that are up to the bootstrap provider.

const ASK_PROVIDER = "See the config's conditions, and the log of its provider.";

const terminalFailure = (config: JsonObject): string =>
  ['failureReason', 'failureMessage'].flatMap((key) => stringAt(config, 'status', key) || []).join(': ');

/** The provider's own account of why it is not done, as a sentence to append. */
function providerReason(config: JsonObject): string {
  const unmet = ['DataSecretAvailable', 'Ready']
    .map((type) => conditionOf(config, type))
    .find((condition) => condition?.text && condition.status !== 'True');
  const text = terminalFailure(config) || unmet?.text;
  return text ? ` The provider says: “${text}”` : '';
}

function flawsOf(secret: SecretFacts, { machine, config }: MachineObjects): string[] {
  const owner = known(config);
  const clusterName = clusterNameOf(known(machine), owner);
  const labelled = secret.clusterName && (!clusterName || secret.clusterName === clusterName);
  return [
    !secret.hasValue && 'data under the key "value"',
    owner && !labelled && `the label ${CLUSTER_LABEL}${clusterName ? `: ${clusterName}` : ''}`,
    owner && secret.controllerUid !== uidOf(owner) && `a controller reference to ${nameOf(refOf(owner))}`,
  ].filter((flaw) => typeof flaw === 'string');
}

export function secretStep(objects: MachineObjects): Finding {
  const { secret } = objects;
  const [machine, config] = [known(objects.machine), known(objects.config)];
  if (isFailure(secret)) return unread('the Secret', secret);
  const name = secretNameOnConfig(config) ?? (machine && secretNameOnMachine(machine));
  if (!name && isFailure(objects.config)) return unread('the config', objects.config);
  // If the Secret's name was only guessed, the Secret counts only if it belongs to the config.
  if (!name && (!secret || !config || secret.controllerUid !== uidOf(config))) {
    return config
      ? fail(
          `${nameOf(refOf(config))} has no Secret yet.${providerReason(config)}`,
          ASK_PROVIDER,
          refOf(config),
        )
      : fail('No Secret is named.');
  }
  if (!secret) {
    const missing = `Secret ${name} does not exist.`;
    if (dig(machine, 'status', 'nodeRef')) return warn(`${missing} The Machine already has its Node.`);
    return config
      ? fail(missing + providerReason(config), ASK_PROVIDER, refOf(config))
      : fail(missing, 'Create it.');
  }
  const flaws = flawsOf(secret, objects);
  if (flaws.length === 0) return pass(`${nameOf(secret.ref)} is well formed.`, secret.ref);
  const fix = config ? 'The provider must write it so.' : 'Put the bootstrap data there.';
  return fail(`${nameOf(secret.ref)} lacks ${flaws.join(', and ')}.`, fix, secret.ref);
}

export function statusStep(objects: MachineObjects): Finding {
  const { config } = objects;
  if (needsNoConfig(objects)) return pass('There is no config to report.');
  if (isFailure(config)) return unread('the config', config);
  if (!config) return fail('There is no config to report.');
  const see = refOf(config);
  const crd = known(objects.crd);
  const contracts = crd ? [assumedContract(crd)] : CONTRACTS;
  if (crd && contracts.includes('v1beta1') && terminalFailure(config)) {
    return fail(
      `${nameOf(see)} has failed for good.${providerReason(config)}`,
      'Mend the cause, and replace the Machine.',
      see,
    );
  }
  const flags = contracts.map((contract) => DONE_FLAG[contract]);
  const raised = flags.find((flag) => dig(config, ...flag) === true);
  const unset = [
    ...(secretNameOnConfig(config) ? [] : [['status', 'dataSecretName']]),
    ...(raised ? [] : flags),
  ];
  if (raised && unset.length === 0) {
    if (isFailure(objects.crd))
      return unread(`${raised.join('.')} is true, but the CRD that names the contract`, objects.crd);
    return pass(`status.dataSecretName is set, and ${raised.join('.')} is true.`, see);
  }
  // If there is no Secret, the previous step already gives the provider's reason.
  const why = objects.secret ? providerReason(config) : '';
  const message = `${nameOf(see)} has not set ${unset.map((path) => path.join('.')).join(' or ')}.${why}`;
  const pruned = crd && unset.find((path) => !typeOfField(crd, path));
  if (pruned)
    return fail(message, `Its CRD lacks ${pruned.join('.')}, so the API server drops it.`, refOf(crd));
  return fail(message, ASK_PROVIDER, see);
}
