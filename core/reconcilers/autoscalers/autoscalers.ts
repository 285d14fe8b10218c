import type { KindRef } from '#core/api/common.ts';
import type { Forecast } from '#core/api/edit.ts';
import { toPointer } from '#core/json/pointer.ts';
import { type JsonObject, listAt, numberAt, objectAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, nameOf, refOf } from '#core/object/identity.ts';
import { definitionOf, replicasFieldBy } from '#core/object/replicas.ts';
import { reverted, type Situation, stays, unknown } from '#core/reconcilers/forecaster.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { annotation } from '#core/reconcilers/switch.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';

/** The defaults are KEDA's. */
function targetOf(scaler: JsonObject): KindRef & { name?: string } {
  const target = objectAt(scaler, 'spec', 'scaleTargetRef');
  return {
    apiVersion: stringAt(target, 'apiVersion') ?? 'apps/v1',
    kind: stringAt(target, 'kind') ?? 'Deployment',
    name: stringAt(target, 'name'),
  };
}

/** A custom kind's definition says which field an autoscaler sets. */
async function readTargetDefinition(scaler: JsonObject, lookup: Lookup): Promise<JsonObject> {
  const target = targetOf(scaler);
  const served = await lookup.served(target);
  const definition = served && definitionOf(target, served.plural);
  return definition ? lookup.get(definition) : {};
}

async function autoscalersOf(kind: KindRef, object: JsonObject, lookup: Lookup): Promise<JsonObject[]> {
  const ref = refOf(object);
  const scales = ref.namespace && (await lookup.served(ref))?.subresources.includes('scale');
  if (!scales || !(await lookup.served(kind))) return [];
  return (await lookup.list(kind, { namespace: ref.namespace })).filter((candidate) => {
    const { name, ...scaled } = targetOf(candidate);
    return groupKindOf(scaled) === groupKindOf(object) && name === ref.name;
  });
}

function byHpa({ parent }: Situation, replicas: number): Forecast {
  const by = nameOf(parent.ref);
  const min = numberAt(parent.object, 'spec', 'minReplicas') ?? 1;
  const max = numberAt(parent.object, 'spec', 'maxReplicas') ?? Infinity;
  if (replicas === 0 && min > 0) return stays(`${by} stops scaling a workload that has no replicas.`);
  if (replicas < min) return reverted(parent, 'now', `raises it to its minimum of ${min} within seconds`);
  if (replicas > max) return reverted(parent, 'now', `lowers it to its maximum of ${max} within seconds`);
  if (min === max) return stays(`${by} holds it at ${max} too.`);
  const lacksMetrics = listAt(parent.object, 'status', 'conditions').some(
    (condition) =>
      stringAt(condition, 'reason')?.startsWith('FailedGet') &&
      stringAt(condition, 'type') === 'ScalingActive',
  );
  return lacksMetrics
    ? unknown(`${by} has no metrics now, and sets it again once it has.`, by)
    : reverted(parent, 'now', `sets it again to follow the load, between ${min} and ${max}`);
}

function byKeda({ parent, protection }: Situation, replicas: number): Forecast {
  const held = parent.object && annotationOf(parent.object, 'autoscaling.keda.sh/paused-replicas');
  if (held !== undefined && held !== String(replicas)) {
    return reverted(
      parent,
      'next-deploy',
      `is paused at ${held} replicas, and sets that again when it next runs`,
    );
  }

  if (protection.paused) return stays(`Only while ${nameOf(parent.ref)} is paused.`);
  return protection.offer(reverted(parent, 'now', 'sets it again to follow the load'));
}

function autoscaler(
  kind: KindRef,
  judge: (situation: Situation, replicas: number) => Forecast,
  limits: ReconcilerType['limits'],
): ReconcilerType {
  return {
    role: 'autoscaler',
    limits,
    kinds: [kind],
    search: autoscalersOf,
    readSettings: readTargetDefinition,
    writesAs: ({ subresource }) => subresource === 'scale',
    forecaster: {
      // An autoscaler writes the replicas without having to own them, so the field's owners prove nothing.
      changes:
        (situation) =>
        ({ pointer, after }) => {
          const { unread, settings } = situation.parent;
          if (pointer !== toPointer(replicasFieldBy(settings, refOf(situation.live)))) return undefined;
          if (unread) return unknown(`An autoscaler may set this field again. ${unread.message}`);
          return judge(situation, Number(after ?? 1));
        },
      deletion: () => undefined,
    },
  };
}

export const autoscalers: Tool = {
  reconcilers: [
    autoscaler({ apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' }, byHpa, {
      min: { field: 'minReplicas', value: 1 },
      max: { field: 'maxReplicas', value: 1 },
    }),
    // Sought by its own target and not through its HPA, which KEDA deletes during a pause.
    autoscaler({ apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' }, byKeda, {
      min: { field: 'minReplicaCount', value: 0 },
      max: { field: 'maxReplicaCount', value: 100 },
    }),
  ],
  switches: [
    {
      id: 'keda',
      kind: 'stop',
      kinds: { 'keda.sh': ['ScaledObject', 'ScaledJob'] },
      field: annotation('autoscaling.keda.sh/paused'),
      value: 'true',
      counts: 'not-go-false',
      alsoIf: [{ field: annotation('autoscaling.keda.sh/paused-replicas') }],
      confirmedBy: { condition: 'Paused' },
      effect: 'KEDA stops scaling.',
      harm: 'KEDA deletes the HorizontalPodAutoscaler of a paused ScaledObject.',
    },
  ],
};
