import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { Failure } from '#core/api/failure.ts';
import { type AppOptions, BASE_PATH, createApp } from './app.ts';
import { createGuards } from './guards.ts';
import { attachSocket } from './socket.ts';

const DEFAULT_PORT = 7373;
const EVERY_ADDRESS = ['0.0.0.0', '::'];

export interface ServerOptions extends Omit<AppOptions, 'guards'> {
  token: string;
  host?: string;
  /** 0 is any free port. Without one, the default port if that is free. */
  port?: number;
  /** The names that browsers may know the server by, besides loopback and `host`. */
  publicNames?: string[];
}

export interface RunningServer {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { token, host = '127.0.0.1', port, publicNames = [] } = options;
  const names = [...publicNames, EVERY_ADDRESS.includes(host) ? 'localhost' : host].map((name) =>
    isIPv6(name) ? `[${name}]` : name,
  );
  const guards = createGuards(token, names);
  const server = createServer(createApp({ ...options, guards }));
  attachSocket(server, { ...options, guards });

  // The server's own list leaves out connections that became WebSockets.
  const connections = new Set<Socket>();
  server.on('connection', (socket) => {
    connections.add(socket.on('close', () => connections.delete(socket)));
  });

  const listen = (on: number): Promise<unknown> => once(server.listen(on, host), 'listening');
  await listen(port ?? DEFAULT_PORT)
    .catch((error: NodeJS.ErrnoException) => {
      if (port === undefined && error.code === 'EADDRINUSE') return listen(0);
      throw error;
    })
    .catch((error: NodeJS.ErrnoException) => {
      const taken = `Port ${port} is in use. Choose another with --port.`;
      throw new Failure(
        'unavailable',
        error.code === 'EADDRINUSE' ? taken : `Cannot serve: ${error.message}`,
      );
    });

  return {
    url: `http://${names[0]}:${(server.address() as AddressInfo).port}${BASE_PATH}`,
    async close() {
      const closed = once(server.close(), 'close');
      for (const socket of connections) socket.destroy();
      await closed;
    },
  };
}
