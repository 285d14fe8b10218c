import type { Forecast } from '#core/api/edit.ts';
import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf, nameOf } from '#core/object/identity.ts';
import type { Parent } from '../chain.ts';
import { HPA } from '../lookup.ts';
import { type Forecaster, type Judge, reverted, stays, unknown } from './forecaster.ts';
import { guardOf } from './guards.ts';

function byHpa(parent: Parent, replicas: number): Forecast {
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

function byKeda(live: JsonObject, parent: Parent, replicas: number): Forecast {
  const held = parent.object && annotationOf(parent.object, 'autoscaling.keda.sh/paused-replicas');
  if (held !== undefined && held !== String(replicas)) {
    return reverted(
      parent,
      'next-deploy',
      `is paused at ${held} replicas, and sets that again when it next runs`,
    );
  }
  const guard = guardOf(live, parent);
  if (guard.paused) return stays(`Only while ${nameOf(parent.ref)} is paused.`);
  return guard.offer(reverted(parent, 'now', 'sets it again to follow the load'));
}

/** An autoscaler writes this field without having to own it, so the field's owners prove nothing. */
function changes(live: JsonObject, parent: Parent): Judge {
  return ({ pointer, after }) => {
    if (pointer !== '/spec/replicas') return undefined;
    if (parent.unread) return unknown(`An autoscaler may set this field again. ${parent.unread.message}`);
    const replicas = Number(after ?? 1);
    return parent.ref.kind === HPA.kind ? byHpa(parent, replicas) : byKeda(live, parent, replicas);
  };
}

export const autoscalerForecaster: Forecaster = { changes, deletion: () => undefined };
