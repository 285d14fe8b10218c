import { installIfNeeded, runOrExit } from './install.js';

installIfNeeded();
runOrExit(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--if-stale']);
// In this process, so that the arguments and Ctrl-C need no passing on.
await import(new URL('../dist/kadastre.js', import.meta.url).href);
