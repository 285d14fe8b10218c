import { expose } from 'comlink';
import { exportManifest, exportPatch } from '#core/edit/export.ts';
import { patchForGit, removalOf } from '#core/survey/actions.ts';

const jobs = { manifest: exportManifest, patch: exportPatch, patchForGit, removalOf };
export type Jobs = typeof jobs;

expose(jobs);
