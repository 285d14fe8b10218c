import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer, request as requestOverTls } from 'node:https';
import { connect, createServer as createTcpServer, type Socket } from 'node:net';
import type { Access } from '#sandbox/control-plane/kubeconfig.ts';
import { listen } from './stub-server.ts';

// Each of these leads to the given API server alone, whatever it is asked for, and notes what that was.

interface KeyPair {
  cert: string;
  key: string;
}

function tunnel(socket: Socket, { server }: Access) {
  const upstream = connect(Number(new URL(server).port), '127.0.0.1');
  socket.on('error', () => {}).on('close', () => upstream.destroy());
  upstream.on('error', () => socket.destroy());
  socket.pipe(upstream).pipe(socket);
}

/** `login` is the `user:password` that it demands. */
export async function connectProxy(access: Access, { tls, login }: { tls?: KeyPair; login?: string } = {}) {
  const tunnels: string[] = [];
  const proxy = (tls ? createTlsServer(tls) : createServer()).on('connect', (request, socket) => {
    if (login && request.headers['proxy-authorization'] !== `Basic ${btoa(login)}`) {
      return void socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }
    tunnels.push(request.url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    tunnel(socket, access);
  });
  return { ...(await listen(proxy)), tunnels };
}

/** SOCKS5 without a login, for targets that are given by name. */
export async function socksProxy(access: Access) {
  const tunnels: string[] = [];
  async function serve(socket: Socket) {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, 'data');
    tunnels.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`);
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    tunnel(socket, access);
  }
  return { ...(await listen(createTcpServer((socket) => void serve(socket)))), tunnels };
}

/** Serves the API server under a path, as Rancher does, and passes the caller's own credential on. */
export function gateway(access: Access, prefix: string, tls: KeyPair) {
  return listen(
    createTlsServer(tls, (request, response) => {
      const { url, method, headers } = request;
      if (!url.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
      const options = { path: url.slice(prefix.length), method, headers, ca: access.certificateAuthority };
      const upstream = requestOverTls(access.server, { ...options, agent: false }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      request.pipe(upstream.on('error', () => response.destroy()));
    }),
  );
}
