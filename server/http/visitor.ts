import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Failure } from '#core/api/failure.ts';
import { TOKEN_PROTOCOL_PREFIX } from '#core/api/socket-terms.ts';
import type { Contexts } from '../cluster/contexts.ts';

/** Whoever sent a request, and the clusters as they reach them. */
export interface Visitor {
  contexts: Contexts;
  /** Their name in the cluster, when serving a team. */
  user?: string;
}

/** Finds the holder of a token, or throws a Failure. With `fresh`, no earlier answer will do. */
export type Admit = (token: string, options?: { fresh?: boolean }) => Promise<Visitor>;

/** Admits the one person who has the link that Kadastre printed. */
export function admitOwner(token: string, contexts: Contexts): Admit {
  const expected = digest(token);
  const owner = { contexts };
  return async (presented) => {
    if (timingSafeEqual(digest(presented), expected)) return owner;
    throw new Failure('unauthorized', 'The token is missing or wrong. Open the link that Kadastre printed.');
  };
}

/** A proxy that sets Authorization overrides the page's own token, so it does for the socket too. */
export function tokenOf({ headers }: IncomingMessage): string {
  const bearer = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  const offer = headers['sec-websocket-protocol']
    ?.split(/\s*,\s*/)
    .find((protocol) => protocol.startsWith(TOKEN_PROTOCOL_PREFIX));
  const offered = offer && Buffer.from(offer.slice(TOKEN_PROTOCOL_PREFIX.length), 'base64url').toString();
  return bearer || offered || String(headers['x-forwarded-access-token'] ?? '');
}

/** Digests have one length, so the comparison does not even reveal that of the token. */
function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
