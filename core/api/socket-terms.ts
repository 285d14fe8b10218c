// These are not in socket.ts, so that the browser can load them without zod.

/** Under /api/v1. */
export const SOCKET_PATH = '/socket';
export const SOCKET_PROTOCOL = 'kadastre.v1';

/** A browser can set no header on a WebSocket but its protocols, so the token travels as one, in base64url. */
export const TOKEN_PROTOCOL_PREFIX = 'bearer.';

export const HEARTBEAT_MS = 10_000;

/** How the server closes a socket whose tab should connect again at once. */
export const FAREWELLS = {
  /** A proxy may well have a newer token for the next socket. */
  tokenEnded: { code: 1008, reason: 'The token is no longer valid.' },
  movedOn: { code: 1012, reason: 'Connect again.' },
};
