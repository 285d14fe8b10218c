/* oxlint-disable import/default -- Vite makes the default export of a `?worker` import. */
import { editor } from 'monaco-editor/editor.js';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import './features.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco measures characters once, which may be before the font has arrived.
document.fonts.addEventListener('loadingdone', () => editor.remeasureFonts());
