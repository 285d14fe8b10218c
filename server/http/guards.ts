import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Failure } from '#core/api/failure.ts';
import { isLoopback } from '../loopback.ts';

/** The checks on every request, the socket's upgrade included. Each throws a Failure. */
export interface Guards {
  /** Refuses a Host that is not ours (DNS rebinding) and an Origin that is not this page (another site). */
  checkSite(request: IncomingMessage): void;
  checkToken(presented: string | undefined): void;
}

export function createGuards(token: string, publicNames: readonly string[] = []): Guards {
  const expected = digest(token);
  const names = new Set(publicNames.map((name) => name.toLowerCase()));

  return {
    checkSite({ headers: { host = '', origin } }) {
      // Any port will do: a tunnel may lead here from another.
      const name = host.toLowerCase().replace(/:\d+$/, '');
      if (!isLoopback(name) && !names.has(name)) {
        throw new Failure('forbidden', 'Kadastre is not served under this host name. See --public-name.');
      }
      const own = ['http', 'https'].map((scheme) => `${scheme}://${host.toLowerCase()}`);
      if (origin !== undefined && !own.includes(origin)) {
        throw new Failure('forbidden', 'Kadastre does not answer pages from other sites.');
      }
    },
    checkToken(presented = '') {
      if (timingSafeEqual(digest(presented), expected)) return;
      throw new Failure(
        'unauthorized',
        'The token is missing or wrong. Open the link that Kadastre printed.',
      );
    },
  };
}

export function bearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** Digests have one length, so the comparison does not even reveal that of the token. */
function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
