import { expose } from 'comlink';
import { reverseOf } from '#core/draft/rewrite-draft.ts';
import { exportManifest, exportPatch } from '#core/edit/export.ts';
import { patchForGit, removalOf } from '#core/survey/actions.ts';
import { changesOfEdit, revertOf } from '#core/timeline/shown/texts.ts';

const jobs = {
  manifest: exportManifest,
  patch: exportPatch,
  patchForGit,
  removalOf,
  reverseOf,
  revertOf,
  changesOfEdit,
};
export type Jobs = typeof jobs;

expose(jobs);
