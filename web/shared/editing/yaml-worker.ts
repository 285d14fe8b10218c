import { wrap } from 'comlink';
import type { YamlJobs } from './yaml.worker.ts';

/** Whatever parses a manifest runs here: a large one would stall typing. */
export const yamlWorker = wrap<YamlJobs>(
  new Worker(new URL('./yaml.worker.ts', import.meta.url), { type: 'module' }),
);
