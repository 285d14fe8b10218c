import type { IncomingMessage } from 'node:http';
import { Failure } from '#core/api/failure.ts';
import { isLoopback } from '../loopback.ts';

/** The checks on where a request comes from, the socket's upgrade included. Each throws a Failure. */
export interface Guards {
  /** Refuses a Host that is not ours (DNS rebinding) and an Origin that is not this page (another site). */
  checkSite(request: IncomingMessage): void;
  /**
   * For the API. A proxy that turns a cookie into a token also does so for another site's link or image,
   * and those carry no Origin.
   */
  checkCaller(request: IncomingMessage): void;
}

const otherSite = (): Failure => new Failure('forbidden', 'Kadastre does not answer pages from other sites.');

export function createGuards(publicNames: readonly string[]): Guards {
  const names = new Set(publicNames.map((name) => name.toLowerCase()));

  return {
    checkSite({ headers: { host = '', origin } }) {
      // Any port will do: a tunnel may lead here from another.
      const name = host.toLowerCase().replace(/:\d+$/, '');
      if (!isLoopback(name) && !names.has(name)) {
        throw new Failure('forbidden', 'Kadastre is not served under this host name. See --public-name.');
      }
      const own = ['http', 'https'].map((scheme) => `${scheme}://${host.toLowerCase()}`);
      if (origin !== undefined && !own.includes(origin)) throw otherSite();
    },
    checkCaller({ headers: { 'sec-fetch-site': site } }) {
      if (site === 'cross-site' || site === 'same-site') throw otherSite();
    },
  };
}
