import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '#core/api/failure.ts';
import { type AppOptions, createApp } from './app.ts';
import { createGuards } from './guards.ts';
import { attachSocket } from './socket.ts';
import { Traffic } from './traffic.ts';

const DEFAULT_PORT = 7373;
const EVERY_ADDRESS = ['0.0.0.0', '::'];
/** An OIDC token with many groups comes twice through a proxy: as a cookie and as a header. */
const MAX_HEADER_BYTES = 64 * 1024;
/** Longer than proxies keep an idle connection, so that none sends a request down one that is closing. */
const PROXY_KEEP_ALIVE_MS = 120_000;

export interface ServerOptions extends Omit<AppOptions, 'guards' | 'traffic' | 'basePath'> {
  basePath?: string;
  host?: string;
  /** 0 is any free port. Without one, the default port if that is free. */
  port?: number;
  /** The names that browsers may know the server by, besides loopback and `host`. */
  publicNames?: string[];
}

export interface RunningServer {
  /** Ends in a slash. */
  url: string;
  traffic: Traffic;
  countSockets(): number;
  /** Takes no more connections, sends tabs elsewhere, and gives requests this long to finish. False if one did not. */
  drain(graceMs: number): Promise<boolean>;
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host = '127.0.0.1', port, publicNames = [], basePath = '/' } = options;
  const names = [...publicNames, EVERY_ADDRESS.includes(host) ? 'localhost' : host].map((name) =>
    isIPv6(name) ? `[${name}]` : name,
  );
  const traffic = new Traffic().on('answered', (request) => options.log.info(request, 'request'));
  const app = { ...options, basePath, traffic, guards: createGuards(names) };
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, createApp(app));
  if (options.team) server.keepAliveTimeout = PROXY_KEEP_ALIVE_MS;
  const sockets = attachSocket(server, app);

  // The server's own list leaves out connections that became WebSockets.
  const connections = new Set<Socket>();
  server.on('connection', (socket) => {
    connections.add(socket.on('close', () => connections.delete(socket)));
  });

  const boundPort = await listen(server, host, port);
  const closed = new Promise((resolve) => server.on('close', resolve));
  return {
    url: `http://${names[0]}:${boundPort}${basePath}`,
    traffic,
    countSockets: sockets.count,
    drain(graceMs) {
      server.close();
      sockets.dismiss();
      return Promise.race([traffic.finished().then(() => true), sleep(graceMs, false, { ref: false })]);
    },
    async close() {
      server.close();
      for (const socket of connections) socket.destroy();
      await closed;
    },
  };
}

/** Gives the port that it listens on. */
export async function listen(server: Server, host: string, port?: number, flag = '--port'): Promise<number> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE') throw new Failure('unavailable', `Cannot serve: ${message}`);
    if (port === undefined) return listen(server, host, 0);
    throw new Failure('unavailable', `Port ${port} is in use. Choose another with ${flag}.`);
  }
}
