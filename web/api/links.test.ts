import fc from 'fast-check';
import { matchRoutes } from 'react-router';
import { expect, test } from 'vitest';
import { fromSegment, kindFromTypeName, objectUrl } from './links.ts';

const awkward = fc.constantFrom(
  '.',
  '/',
  '%',
  '%2F',
  '~',
  '2f',
  '?',
  '#',
  '\\',
  ' ',
  ':',
  '-',
  'é',
  '😀',
  'a',
);
const text = fc.string({ unit: awkward, minLength: 1, maxLength: 5 });
const apiVersion = fc.constantFrom('v1', 'apps/v1', 'cluster.x-k8s.io/v1beta2');

test('any context and name survive the browser and the router', () => {
  fc.assert(
    fc.property(text, text, apiVersion, (context, name, version) => {
      const { pathname } = new URL(
        objectUrl(context, { apiVersion: version, kind: 'Thing', name }),
        'http://localhost',
      );
      const [{ params }] = matchRoutes([{ path: '/c/:context/:namespace/:type/:name' }], pathname);
      expect([fromSegment(params.context), fromSegment(params.name)]).toEqual([context, name]);
      expect(kindFromTypeName(params.type)).toEqual({ apiVersion: version, kind: 'Thing' });
    }),
    { seed: 1, numRuns: 500 },
  );
});
