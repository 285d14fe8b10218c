import { readFileSync } from 'node:fs';
import pMap from 'p-map';
import type { ClusterClient } from '#server/cluster/client.ts';
import { openContexts } from '#server/cluster/contexts.ts';

/** A client of the sandbox that the run started. */
export function sandboxClient(): ClusterClient {
  return openContexts({ kubeconfig: process.env.KADASTRE_E2E_KUBECONFIG ?? '' }).client();
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The most resident memory that a process has had. */
export function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
}

export function report(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** One line of the table: the medians of both sides, and how their ratio stands to its target. */
export function compare(
  work: string,
  ours: number[],
  baseline: string,
  theirs: number[],
  target: number,
): void {
  const ratio = median(ours) / median(theirs);
  const figures = `${median(ours).toFixed(0)} ms against ${median(theirs).toFixed(0)} ms for ${baseline}`;
  report(`${work}: ${figures}, a ratio of ${judged(ratio, target)}`);
}

export function judged(value: number, target: number, unit = ''): string {
  const figure = value.toFixed(unit ? 0 : 2);
  return `${figure}${unit} (${value <= target ? 'within' : 'MISSES'} the target of ${target}${unit})`;
}

/** Runs in the page. From then on `longTasks` holds the length of each main-thread task over 50 ms. */
export function watchLongTasks(): void {
  const tasks = (window.longTasks = []);
  new PerformanceObserver((list) =>
    tasks.push(...list.getEntries().map(({ duration }) => Math.round(duration))),
  ).observe({ type: 'longtask' });
}

/** Runs in the page: the time from a click to the painted frame that has the text. */
export async function timeToPaint(element: HTMLElement, text: string): Promise<number> {
  const started = performance.now();
  element.click();
  while (!document.body.textContent.includes(text)) {
    if (performance.now() - started > 60_000) throw new Error(`The page never showed "${text}"`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}

export const mapName = (index: number): string => `map-${String(index).padStart(6, '0')}`;

/** Fills a new namespace with ConfigMaps of 2 kB. */
export async function fillNamespace(client: ClusterClient, namespace: string, count: number): Promise<void> {
  const namespaces = ['api', 'v1', 'namespaces'];
  await client.request({ method: 'POST', path: namespaces, body: { metadata: { name: namespace } } });
  const create = async (index: number): Promise<void> => {
    await client.request({
      method: 'POST',
      path: [...namespaces, namespace, 'configmaps'],
      body: { metadata: { name: mapName(index) }, data: { text: 'x'.repeat(2000) } },
    });
  };
  await pMap(Array(count).keys(), create, { concurrency: 32 });
}
