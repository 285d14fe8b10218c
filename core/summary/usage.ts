import type { Amounts, Usage } from '#core/api/summary.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { parseQuantity } from '#core/object/quantity.ts';

type Named = Amounts & { name: string };

function containersIn(metrics: JsonObject): Named[] {
  return listAt(metrics, 'containers').map((container) => ({
    name: stringAt(container, 'name') ?? '',
    cpu: parseQuantity(dig(container, 'usage', 'cpu')) ?? 0,
    memory: parseQuantity(dig(container, 'usage', 'memory')) ?? 0,
  }));
}

function combine(name: string, all: Amounts[], join: (a: number, b: number) => number): Named {
  const of = (resource: keyof Amounts): number => all.reduce((held, each) => join(held, each[resource]), 0);
  return { name, cpu: of('cpu'), memory: of('memory') };
}

/** From PodMetrics. A container's figure is that of its hungriest Pod, as a limit binds each Pod alone. */
export function usageOf(metrics: JsonObject[]): Pick<Usage, 'pods' | 'containers'> {
  const all = metrics.flatMap(containersIn);
  const named = (name: string): Named[] => all.filter((container) => container.name === name);
  return {
    pods: metrics.map((pod) => combine(refOf(pod).name, containersIn(pod), (a, b) => a + b)),
    containers: [...new Set(all.map(({ name }) => name))].map((name) => combine(name, named(name), Math.max)),
  };
}

/** In the units of `kubectl top`. */
export function describeAmount(resource: keyof Amounts, amount: number): string {
  return resource === 'cpu' ? `${Math.round(amount * 1000)}m` : `${Math.round(amount / 1024 ** 2)}Mi`;
}
