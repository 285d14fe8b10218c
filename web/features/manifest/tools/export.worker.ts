import { expose } from 'comlink';
import { exportManifest, exportPatch } from '#core/edit/export.ts';

const exporters = { manifest: exportManifest, patch: exportPatch };
export type Exporters = typeof exporters;

expose(exporters);
