import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Listens on a free loopback port until the test ends. */
export async function listen(server: Server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  return { host: `127.0.0.1:${server.address().port}`, sockets, close };
}

/** A stand-in for an API server, for faults that a real one cannot be made to show. */
export async function stubServer(answer: RequestListener) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  const listening = await listen(server);
  return { ...listening, url: `http://${listening.host}`, requests };
}

/** Writes files into a folder that lasts until the test ends. What is not text is written as JSON. */
export function folderWith(files: Record<string, unknown>): string {
  const folder = mkdtempSync(join(tmpdir(), 'kadastre-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {
      mode: 0o700,
    });
  }
  return folder;
}

/** The path of a kubeconfig with one context, and any other files beside it. */
export function kubeconfigFor(
  cluster: object,
  user: object = {},
  { name = 'test', files = {} } = {},
): string {
  const config = {
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  return join(folderWith({ ...files, config }), 'config');
}
