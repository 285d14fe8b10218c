import { expect, test } from 'vitest';
import { object } from '#test/health.ts';
import { settle } from './pod-status.ts';

test.each([
  ['Never', 'Failed', { restartCount: 0, state: { terminated: { exitCode: 1 } } }],
  ['OnFailure', 'Running', { restartCount: 1, state: { waiting: { reason: 'CrashLoopBackOff' } } }],
])('a crash under restartPolicy %s leaves its Pod %s', (restartPolicy, phase, container) => {
  const spec = { restartPolicy, containers: [{ name: 'run', image: 'job:crash' }] };
  const { status } = settle(object('v1', 'Pod', 'a', { spec }), {
    volumes: new Map(),
    containers: new Map(),
  });
  expect(status).toMatchObject({ phase, containerStatuses: [container] });
});
