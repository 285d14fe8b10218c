import { type Remote, wrap } from 'comlink';
import type { Jobs } from './jobs.worker.ts';

/** These parse whole manifests, which would stall the page. They are rare, so each has a worker of its own. */
export function inWorker<Result>(job: (jobs: Remote<Jobs>) => Promise<Result>): Promise<Result> {
  const worker = new Worker(new URL('./jobs.worker.ts', import.meta.url), { type: 'module' });
  return job(wrap<Jobs>(worker)).finally(() => worker.terminate());
}
