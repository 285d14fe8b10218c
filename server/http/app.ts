import express, { type Express } from 'express';
import type { Logger } from 'pino';
import type { Contexts } from '../cluster/contexts.ts';
import { apiRouter } from './api.ts';
import type { Guards } from './guards.ts';
import { notFound, sendFailure, sendJson } from './reply.ts';
import { securityHeaders } from './security-headers.ts';
import { webRouter } from './web-app.ts';

/** The path that everything is served under. The page's is Vite's `base`. */
export const BASE_PATH = '/';

export interface AppOptions {
  contexts: Contexts;
  guards: Guards;
  log: Logger;
  /** The folder of the built page. Without it, only the API is served. */
  webRoot?: string;
}

export function createApp({ contexts, guards, log, webRoot }: AppOptions): Express {
  const app = express().disable('etag').use(securityHeaders());
  // A probe knows the server only by its address, so this comes before the Host check.
  app.get('/healthz', (_request, response) => sendJson(response, { status: 'ok' }));
  app.use((request, _response, next) => {
    guards.checkSite(request);
    next();
  });
  app.use(`${BASE_PATH}api`, apiRouter(contexts, guards, log));
  if (webRoot) app.use(BASE_PATH, webRouter(webRoot));
  return app.use(notFound, sendFailure(log));
}
