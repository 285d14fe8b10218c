import { isFailure } from '#core/api/failure.ts';
import { dig, type JsonObject } from '#core/json/value.ts';
import { annotationOf, nameOf, refOf } from '#core/object/identity.ts';
import { CORE_GROUP } from './applies.ts';
import { fail, type Finding, known, type Reading } from './findings.ts';
import { clusterNameOf, configRefOf } from './machine.ts';
import type { SecretFacts } from './secret-facts.ts';

/** The objects that take part in bootstrapping one Machine. */
export interface MachineObjects {
  machine: Reading;
  config: Reading;
  /** The CRD of the config. */
  crd: Reading;
  cluster: Reading;
  secret: Reading<SecretFacts>;
}

const PAUSED = `${CORE_GROUP}/paused`;

/** A Machine may bring its own Secret, and then has no config. */
export function needsNoConfig({ machine, config }: MachineObjects): boolean {
  return !config && !!machine && !isFailure(machine) && !configRefOf(machine);
}

/** What keeps the controllers from working on this Machine at all. */
export function findBlocker({ machine, config, cluster }: MachineObjects): Finding | undefined {
  const name = clusterNameOf(known(machine), known(config));
  if (name && !cluster) {
    return fail(
      `Cluster ${name} does not exist.`,
      'Create it in this namespace: nothing is done until then.',
    );
  }
  const present = known(cluster);
  if (present && dig(present, 'spec', 'paused') === true) {
    return fail(`Cluster ${name} is paused.`, 'Resume the Cluster.', refOf(present));
  }
  const annotated = (object?: JsonObject): boolean => !!object && annotationOf(object, PAUSED) !== undefined;
  const paused = [known(config), known(machine)].find(annotated);
  return (
    paused &&
    fail(
      `${nameOf(refOf(paused))} is paused by the annotation ${PAUSED}.`,
      'Resume it. The annotation counts whatever its value.',
      refOf(paused),
    )
  );
}
