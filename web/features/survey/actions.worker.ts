import { expose } from 'comlink';
import { patchForGit, removalOf } from '#core/survey/actions.ts';

const jobs = { patchForGit, removalOf };
export type ActionJobs = typeof jobs;

expose(jobs);
