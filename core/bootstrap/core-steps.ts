import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { contractVersions, servedVersions } from './contract.ts';
import { hasLabel, isNamedForKind, labelsServedVersions } from './crd-rules.ts';
import { fail, type Finding, known, pass, unread, warn } from './findings.ts';
import {
  bootstrapPath,
  configRefOf,
  isBootstrapped,
  machineFlag,
  machineOwning,
  namesConfig,
  secretNameOnConfig,
  secretNameOnMachine,
} from './machine.ts';
import { type MachineObjects, findBlocker } from './machine-objects.ts';

// The steps that are up to the user and to Cluster API's core controller.

const ASK_CORE = "See the log of Cluster API's core controller.";

function withoutConfig(machine: JsonObject, { crd }: MachineObjects): Finding {
  const named = configRefOf(machine);
  const field = bootstrapPath(machine).join('.');
  if (!named) {
    return secretNameOnMachine(machine)
      ? pass('It brings its own Secret, and needs no config.')
      : fail(
          'It names neither a config nor a Secret.',
          `Set configRef or dataSecretName in ${field}.`,
          refOf(machine),
        );
  }
  const fix = `or correct ${field}.configRef.`;
  return crd
    ? fail(`${nameOf(named)} does not exist.`, `Create it, ${fix}`, refOf(machine))
    : fail(
        `The cluster has no kind ${named.kind} in ${named.group}.`,
        `Install its provider, ${fix}`,
        refOf(machine),
      );
}

/** Why the core controller cannot find the configs of a CRD. */
function unreachable(crd: JsonObject | undefined): Finding | undefined {
  if (!crd) return undefined;
  const [newest] = contractVersions(crd);
  const unserved = newest !== undefined && !servedVersions(crd).includes(newest);
  const findings = [unserved ? labelsServedVersions(crd) : hasLabel(crd), isNamedForKind(crd)];
  const broken = findings.find(({ result }) => result === 'fail');
  return broken && { ...broken, see: refOf(crd) };
}

export function ownerStep(objects: MachineObjects): Finding {
  const { config } = objects;
  const machine = known(objects.machine);
  if (isFailure(config)) return unread('the config', config);
  if (!config) return machine ? withoutConfig(machine, objects) : fail('The config does not exist.');
  const broken = unreachable(known(objects.crd));
  if (broken) return broken;

  const see = refOf(config);
  const owner = machineOwning(config);
  if (owner) {
    const owned = `${nameOf(see)} is owned by ${nameOf(owner)}`;
    if (!objects.machine)
      return fail(`${owned}, which does not exist.`, 'Delete the config, or restore its owner.', see);
    if (machine && nameOf(refOf(machine)) !== nameOf(owner)) {
      return fail(
        `${owned}, not by this ${refOf(machine).kind}.`,
        'Give each Machine a config of its own.',
        see,
      );
    }
    if (machine && !namesConfig(machine, see)) {
      return fail(
        `${owned}, whose configRef does not name it.`,
        'Delete the config if it is left over.',
        owner,
      );
    }
    return pass(`${owned}.`, see);
  }
  const unowned = `No Machine owns ${nameOf(see)}`;
  if (!objects.machine)
    return fail(`${unowned}, and none names it.`, "Name it in a Machine's spec.bootstrap.configRef.", see);
  const cause = findBlocker(objects);
  if (cause) return { ...cause, message: `${unowned} yet. ${cause.message}` };
  return fail(
    `${unowned} yet, and the provider waits for that.`,
    `The core controller sets the owner, if it has access to the kind. ${ASK_CORE}`,
    see,
  );
}

export function clusterStep(objects: MachineObjects): Finding {
  const { machine, cluster } = objects;
  const present = known(machine);
  const cause = findBlocker(objects);
  if (cause && cluster && present && isBootstrapped(present)) {
    return warn(`${cause.message} Bootstrap was already done.`, undefined, cause.see);
  }
  if (cause) return cause;
  if (isFailure(cluster)) return unread('the Cluster', cluster);
  if (cluster) return pass(`${nameOf(refOf(cluster))} exists, and nothing is paused.`, refOf(cluster));
  return isFailure(machine)
    ? unread('the Machine', machine)
    : fail('No Machine ties the config to a Cluster.');
}

export function machineStep({ machine, config }: MachineObjects): Finding {
  if (isFailure(machine)) return unread('the Machine', machine);
  if (!machine) return fail('There is no Machine to update.');
  const see = refOf(machine);
  const name = secretNameOnMachine(machine);
  const published = secretNameOnConfig(known(config));
  if (!name)
    return fail(
      `${nameOf(see)} has no ${bootstrapPath(machine).join('.')}.dataSecretName yet.`,
      ASK_CORE,
      see,
    );
  if (!isBootstrapped(machine))
    return fail(`${nameOf(see)} has not set ${machineFlag(machine).join('.')}.`, ASK_CORE, see);
  if (published && published !== name) {
    return warn(`${nameOf(see)} uses Secret ${name}, though its config names ${published}.`, undefined, see);
  }
  return pass(`${nameOf(see)} uses Secret ${name}.`, see);
}
