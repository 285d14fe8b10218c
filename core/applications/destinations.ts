import type { JsonObject } from '#core/json/value.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

/** The namespaces of its own cluster that an application is known to deploy into. */
export function destinationsOf(type: ReconcilerType, application: JsonObject): (string | undefined)[] {
  if (type.appliesRemotely?.(application)) return [];
  const members = type.members?.(application) ?? [];
  return [type.application?.destination?.(application), ...members.map(({ namespace }) => namespace)];
}
