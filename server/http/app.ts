import express, { type Express } from 'express';
import type { RequestHandler } from 'express';
import helmet from 'helmet';
import type { Logger } from 'pino';
import type { Forge } from '#sandbox/gitops/forge.ts';
import { apiRouter } from './api.ts';
import type { Guards } from './guards.ts';
import { notFound, sendFailure, sendJson } from './reply.ts';
import type { Traffic } from './traffic.ts';
import type { Admit } from './visitor.ts';
import { webRouter } from './web-app.ts';

const SELF = ["'self'"];
const NONE = ["'none'"];

function securityHeaders(): RequestHandler {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        workerSrc: SELF,
        connectSrc: SELF,
        fontSrc: SELF,
        // Monaco writes style elements, and draws its error squiggles with data: images.
        styleSrc: [...SELF, "'unsafe-inline'"],
        imgSrc: [...SELF, 'data:'],
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
    },
    xFrameOptions: { action: 'deny' },
    // Whether a name is always HTTPS is for the proxy that adds TLS to say.
    strictTransportSecurity: false,
  });
}

export interface AppOptions {
  admit: Admit;
  guards: Guards;
  traffic: Traffic;
  log: Logger;
  /** The path that all but the probes is served under. It ends in a slash. */
  basePath: string;
  /** Whether tokens are the users' own, for Kubernetes. */
  team?: boolean;
  /** The folder of the built page. Without it, only the API is served. */
  webRoot?: string;
  /** Only with a sandbox that has a repository, and may write to it. */
  forge?: Forge;
}

export function createApp(options: AppOptions): Express {
  const { guards, traffic, log, basePath, webRoot } = options;
  const app = express().disable('etag').use(securityHeaders());
  // A probe knows the server only by its address, so these come before the Host check.
  app.get('/healthz', (_request, response) => sendJson(response, { status: 'ok' }));
  // The cluster is not asked: while it is down, a page that says so is better than no replica at all.
  app.get('/readyz', (_request, response) => {
    sendJson(response.status(traffic.ready ? 200 : 503), { status: traffic.ready ? 'ok' : 'stopping' });
  });
  app.use((request, response, next) => {
    guards.checkSite(request);
    const isShortOfBase = basePath !== '/' && ['/', basePath.slice(0, -1)].includes(request.path);
    return isShortOfBase ? response.redirect(basePath) : next();
  });
  app.use(`${basePath}api`, apiRouter(options));
  if (webRoot) app.use(basePath, webRouter(webRoot, options));
  return app.use(notFound, sendFailure(log));
}
