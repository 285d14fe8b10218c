import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import express, { type RequestHandler, Router } from 'express';
import { Failure } from '#core/api/failure.ts';
import { notFound } from './reply.ts';

interface Serving {
  basePath: string;
  team?: boolean;
}

/** The build's links are relative, which a deep link would break. web/api/base.ts reads the two attributes. */
function placed(html: string, { basePath, team }: Serving): string {
  return html
    .replaceAll('="./', `="${basePath}`)
    .replace('<html', `<html data-base-path="${basePath}"${team ? ' data-team' : ''}`);
}

/** The built page. Every path that is not a file is one of the page's own routes. */
export function webRouter(root: string, serving: Serving): Router {
  const page: RequestHandler = async (_request, response) => {
    const html = await readFile(join(root, 'index.html'), 'utf8').catch(() => {
      throw new Failure('not-found', 'The page has not been built. Run `npm run build`.');
    });
    response.set('cache-control', 'no-cache').send(placed(html, serving));
  };
  return Router()
    .use(
      '/assets',
      express.static(join(root, 'assets'), { immutable: true, maxAge: '1y', redirect: false }),
      notFound,
    )
    .get('/index.html', page)
    .use(express.static(root, { index: false, redirect: false }))
    .get('/{*route}', page);
}
