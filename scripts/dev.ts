// The page reloads through Vite and the API restarts on a change, while the sandbox and the token stay.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createServer } from 'vite';
import { freePorts } from '#sandbox/control-plane/ports.ts';
import { chooseToken, sandboxIfWanted, stopSignal } from '#server/cli/dashboard.ts';
import { print } from '#server/cli/output.ts';
import type { ContextOptions } from '#server/cluster/contexts.ts';

const { values } = parseArgs({
  options: {
    sandbox: { type: 'boolean' },
    kubeconfig: { type: 'string' },
    context: { type: 'string' },
    'read-only': { type: 'boolean' },
    port: { type: 'string', default: '5173' },
  },
});

const token = chooseToken();
const sandbox = await sandboxIfWanted(values.sandbox, values);
const { apiServer: apiPort } = await freePorts();
const contexts: ContextOptions = {
  kubeconfig: sandbox?.kubeconfig ?? values.kubeconfig,
  context: values.context,
  readOnly: values['read-only'],
  sandbox: sandbox !== undefined,
  settings: { repositories: sandbox?.repository && [sandbox.repository] },
};

const vite = await createServer({
  clearScreen: false,
  server: {
    host: '127.0.0.1',
    port: Number(values.port),
    proxy: { '/api/': { target: `http://127.0.0.1:${apiPort}`, ws: true } },
  },
});
await vite.listen();

const tsx = fileURLToPath(import.meta.resolve('tsx/cli'));
const api = spawn(
  process.execPath,
  [tsx, 'watch', '--clear-screen=false', 'scripts/dev-api.ts', String(apiPort), JSON.stringify(contexts)],
  { stdio: ['ignore', 'inherit', 'inherit'], env: { ...process.env, KADASTRE_TOKEN: token } },
);
const apiEnded = once(api, 'exit');
print(`${vite.resolvedUrls?.local[0]}#token=${encodeURIComponent(token)}`);

await Promise.race([stopSignal(), apiEnded]);
api.kill();
await Promise.all([apiEnded, vite.close(), sandbox?.stop()]);
