import type { Names } from '#core/reconcilers/tool.ts';

export const MANAGER = 'strimzi-cluster-operator';
/** Its name where it applies server-side. */
export const APPLIER = 'strimzi-kafka-operator';

export const strimziNames: Names = {
  managers: [MANAGER, APPLIER].map((manager) => ({
    manager,
    name: 'Strimzi',
    about: 'Strimzi generates this for Kafka.',
    reconciles: true,
  })),
};
