import { expect, test } from 'vitest';
import { viewOf } from '#core/pause/view.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { pausesOn } from './paused.ts';

test.each([
  ['manual sync', {}, 0],
  ['automated sync', { automated: {} }, 0],
  ['automated sync switched off', { automated: { enabled: false } }, 1],
])('the pauses of an Application with %s', (_, syncPolicy, count) => {
  const app = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { namespace: 'argocd', name: 'shop', uid: '1' },
    spec: { syncPolicy },
  };
  expect(pausesOn(app, SWITCHES, 0)).toHaveLength(count);
  expect(viewOf(app, []).switches.filter(({ pause }) => pause)).toHaveLength(count);
});
