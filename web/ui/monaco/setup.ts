/* oxlint-disable import/default -- Vite makes the default export of a `?worker` import. */
import * as monaco from 'monaco-editor/editor.js';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import { configureMonacoYaml } from 'monaco-yaml';
import YamlWorker from 'monaco-yaml/yaml.worker.js?worker';
import './features.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

/** monaco-yaml expects an older Monaco, which started the worker and greeted it with two messages. */
function createWebWorker({ createData }: { createData: unknown }): monaco.editor.MonacoWebWorker<object> {
  const worker = new YamlWorker();
  for (const message of ['ignore', createData]) worker.postMessage(message, []);
  return monaco.editor.createWebWorker({ worker });
}

const adapted: unknown = { ...monaco, editor: { ...monaco.editor, createWebWorker } };

// Its parser does not read YAML as kubectl does, so syntax errors come from ours, as `problems`.
configureMonacoYaml(adapted as Parameters<typeof configureMonacoYaml>[0], {
  validate: false,
  format: { enable: false },
});

// Monaco measures characters once, which may be before the font has arrived.
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());
