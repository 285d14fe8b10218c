import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { Failure, FAILURE_STATUS, isFailure } from '#core/api/failure.ts';
import { SOCKET_PATH, SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX } from '#core/api/socket-terms.ts';
import { type AppOptions, BASE_PATH } from './app.ts';
import { serveSocket } from './socket-session.ts';

const MAX_MESSAGE_BYTES = 64 * 1024;

function offeredToken({ headers }: IncomingMessage): string | undefined {
  const offer = headers['sec-websocket-protocol']
    ?.split(/\s*,\s*/)
    .find((protocol) => protocol.startsWith(TOKEN_PROTOCOL_PREFIX));
  return offer && Buffer.from(offer.slice(TOKEN_PROTOCOL_PREFIX.length), 'base64url').toString();
}

function refuse(connection: Duplex, failure: Failure): void {
  const status = FAILURE_STATUS[failure.code];
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  connection.on('error', () => connection.destroy());
  connection.end(`${head}\r\n\r\n${JSON.stringify({ error: failure.toBody() })}`, () => connection.destroy());
}

/** Serves live lists over WebSocket, behind the guards of the routes. */
export function attachSocket(
  server: Server,
  { guards, contexts }: Pick<AppOptions, 'guards' | 'contexts'>,
): void {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // The default picks the first protocol on offer, and so could echo the token.
    handleProtocols: () => SOCKET_PROTOCOL,
  });

  server.on('upgrade', (request, connection, head) => {
    try {
      guards.checkSite(request);
      guards.checkToken(offeredToken(request));
      if (request.url !== `${BASE_PATH}api/v1${SOCKET_PATH}`) {
        throw new Failure('not-found', 'There is no socket at this address.');
      }
    } catch (error) {
      return refuse(
        connection,
        isFailure(error) ? error : new Failure('internal', 'The socket could not be opened.'),
      );
    }
    sockets.handleUpgrade(request, connection, head, (socket) => {
      serveSocket(socket, (context) => contexts.client(context));
    });
  });
}
