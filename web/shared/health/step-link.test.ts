import { expect, test } from 'vitest';
import { linkOfStep } from './step-link.ts';

const object = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
const PAGE = '/c/prod/shop/Deployment.v1.apps/web';
const edit = (pointer, container?) => ({ type: 'edit', object, field: 'it', pointer, container });

test.each([
  [{ type: 'logs', object, container: 'app', previous: true }, `${PAGE}/logs?container=app&previous`],
  [{ type: 'logs', object, previous: false }, `${PAGE}/logs`],
  [{ type: 'rollback', object }, `${PAGE}/summary?rollback`],
  [edit('/metadata/finalizers'), `${PAGE}?field=metadata.finalizers`],
  [edit('/spec/initContainers/1/image', 'init'), `${PAGE}?field=spec.initContainers[init].image`],
  [edit('/spec/containers/0/env/2/value', 'app'), `${PAGE}?field=spec.containers[app].env`],
  [{ type: 'open', object, missing: true }, '/c/prod/shop/create/Deployment.v1.apps?name=web'],
])('%j leads to %s', (step, url) => {
  expect(decodeURIComponent(linkOfStep('prod', step).to)).toBe(url);
});
