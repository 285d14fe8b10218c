import type { Autoscaler, Scaling } from '#core/api/actions.ts';
import { type JsonObject, numberAt } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import type { Parent } from '#core/reconcilers/parent.ts';

/** The autoscalers among an object's reconcilers. One that another steers, as a ScaledObject does its HPA, is left out. */
export function autoscalersAmong(parents: Parent[]): Omit<Scaling, 'replicas'> {
  const scalers = parents.filter(({ type }) => type.role === 'autoscaler');
  const uids = new Set(scalers.flatMap(({ object }) => (object ? uidOf(object) : [])));
  return {
    autoscalers: scalers.flatMap(({ ref, object, type: { limits } }) => {
      if (!object || !limits || ownerUids(object).some((uid) => uids.has(uid))) return [];
      const read = ({ field, value }: Autoscaler['min']): Autoscaler['min'] => ({
        field,
        value: numberAt(object, 'spec', field) ?? value,
      });
      return { ref, min: read(limits.min), max: read(limits.max) };
    }),
    warnings: scalers.flatMap(({ unread }) =>
      unread ? `An autoscaler may set the replicas again. ${unread.message}` : [],
    ),
  };
}

/** The part of an autoscaler's manifest that keeps at least so many replicas. Its maximum rises only if it must. */
export function withMinimum({ min, max }: Autoscaler, replicas: number): JsonObject {
  return { spec: { [min.field]: replicas, ...(replicas > max.value && { [max.field]: replicas }) } };
}

/** The autoscaler that would undo a scale. One with a minimum above 0 leaves alone a workload that has no replicas. */
export function steeringAutoscaler(
  { replicas, autoscalers }: Scaling,
  wanted?: number,
): Autoscaler | undefined {
  return autoscalers.find(({ min }) => min.value === 0 || (replicas > 0 && wanted !== 0));
}

/** What `withMinimum` would mean for a workload that has `now` replicas. */
export function describeMinimum({ min, max }: Autoscaler, wanted: number, now: number): string {
  if (wanted === min.value) return `Its minimum is ${wanted} already.`;
  if (wanted > max.value) return `To keep ${wanted}, raise both its minimum and its maximum to that.`;
  return wanted < now
    ? `With a minimum of ${wanted}, it goes down to that only if the load allows.`
    : `To keep at least ${wanted}, make that its minimum.`;
}
