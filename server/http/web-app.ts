import { join } from 'node:path';
import express, { Router } from 'express';
import { Failure } from '#core/api/failure.ts';
import { notFound } from './reply.ts';

/** The built page. Every path that is not a file is one of the page's own routes. */
export function webRouter(root: string): Router {
  return Router()
    .use(
      '/assets',
      express.static(join(root, 'assets'), { immutable: true, maxAge: '1y', redirect: false }),
      notFound,
    )
    .use(express.static(root, { index: false, redirect: false }))
    .get('/{*route}', (_request, response, next) => {
      response.sendFile('index.html', { root, headers: { 'cache-control': 'no-cache' } }, (error) => {
        if (error) next(new Failure('not-found', 'The page has not been built. Run `npm run build`.'));
      });
    });
}
