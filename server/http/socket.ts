import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { Failure, FAILURE_STATUS, isFailure } from '#core/api/failure.ts';
import { FAREWELLS, HEARTBEAT_MS, SOCKET_PATH, SOCKET_PROTOCOL } from '#core/api/socket-terms.ts';
import type { AppOptions } from './app.ts';
import { serveSocket } from './socket-session.ts';
import { tokenOf, type Visitor } from './visitor.ts';

const MAX_MESSAGE_BYTES = 64 * 1024;
const MAX_TABS = 200;

export interface Sockets {
  count: () => number;
  /** Closes them all in good order. Each tab then connects again. */
  dismiss: () => void;
}

function refuse(connection: Duplex, failure: Failure): void {
  const status = FAILURE_STATUS[failure.code];
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  connection.end(`${head}\r\n\r\n${JSON.stringify({ error: failure.toBody() })}`, () => connection.destroy());
}

function sendAway(socket: WebSocket, why: keyof typeof FAREWELLS): void {
  socket.close(FAREWELLS[why].code, FAREWELLS[why].reason);
}

/** Serves the topics over WebSocket, behind the guards of the routes. */
export function attachSocket(server: Server, { guards, admit, basePath }: AppOptions): Sockets {
  const open = new Map<WebSocket, Visitor>();
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // The default picks the first protocol on offer, and so could echo the token.
    handleProtocols: () => SOCKET_PROTOCOL,
  });

  /** The cluster checks a token only when a watch starts, so a socket would outlive one that has expired. */
  async function readmit(socket: WebSocket, token: string, fresh = false): Promise<void> {
    try {
      if ((await admit(token, { fresh })) !== open.get(socket)) sendAway(socket, 'movedOn');
    } catch (error) {
      if (isFailure(error, 'unauthorized')) sendAway(socket, 'tokenEnded');
    }
  }

  async function upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void> {
    guards.checkSite(request);
    guards.checkCaller(request);
    const token = tokenOf(request);
    const visitor = await admit(token);
    if (request.url !== `${basePath}api/v1${SOCKET_PATH}`) {
      throw new Failure('not-found', 'There is no socket at this address.');
    }
    if ([...open.values()].filter((each) => each === visitor).length >= MAX_TABS) {
      throw new Failure('too-large', `One token can have at most ${MAX_TABS} tabs open.`);
    }
    sockets.handleUpgrade(request, connection, head, (socket) => {
      open.set(socket, visitor);
      const timer = setInterval(() => void readmit(socket, token), HEARTBEAT_MS);
      socket.on('close', () => {
        clearInterval(timer);
        open.delete(socket);
      });
      serveSocket(
        socket,
        (context) => visitor.contexts.client(context),
        () => readmit(socket, token, true),
      );
    });
  }

  server.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    upgrade(request, connection, head).catch((error: unknown) => {
      refuse(
        connection,
        isFailure(error) ? error : new Failure('internal', 'The socket could not be opened.'),
      );
    });
  });

  return {
    count: () => open.size,
    dismiss() {
      sockets.close();
      for (const socket of open.keys()) sendAway(socket, 'movedOn');
    },
  };
}
