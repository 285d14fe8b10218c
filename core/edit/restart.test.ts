import { expect, test } from 'vitest';
import { restartOf } from './restart.ts';

const workload = (kind, spec, template) => ({
  apiVersion: 'apps/v1',
  kind,
  spec: { replicas: 3, ...spec, template },
});

test.each([
  ['Deployment', {}, 'This restarts all 3 Pods, in a rolling update.'],
  [
    'Deployment',
    { strategy: { type: 'Recreate' } },
    'This restarts all 3 Pods at once, with a gap in service.',
  ],
  ['Deployment', { paused: true }, 'Rollouts are paused, so Pods restart only once they are resumed.'],
  ['Deployment', { replicas: 0 }, undefined],
  ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, 'Each Pod gets this only when it is deleted.'],
  [
    'StatefulSet',
    { updateStrategy: { rollingUpdate: { partition: 2 } } },
    'This restarts the Pods from number 2 up.',
  ],
  ['ReplicaSet', {}, undefined],
])('a new template in a %s with %j', (kind, spec, sentence) => {
  expect(restartOf(workload(kind, spec, 'old'), workload(kind, spec, 'new'))).toBe(sentence);
});

test("a tool's own kind of workload restarts too", () => {
  const rollout = (template) => ({
    ...workload('Rollout', {}, template),
    apiVersion: 'argoproj.io/v1alpha1',
  });
  expect(restartOf(rollout('old'), rollout('new'))).toBe('This restarts all 3 Pods, in a rolling update.');
});

test.each([
  ['Deployment', { replicas: 1 }, { replicas: 2, updatedReplicas: 1 }, /already run this template stay/],
  [
    'DaemonSet',
    {},
    { currentNumberScheduled: 3, updatedNumberScheduled: 1 },
    /already run this template stay/,
  ],
  ['StatefulSet', {}, { replicas: 3, updatedReplicas: 1, readyReplicas: 2 }, /delete it after you apply/],
  [
    'StatefulSet',
    { podManagementPolicy: 'Parallel' },
    { replicas: 3, updatedReplicas: 1, readyReplicas: 2 },
    /already run this template stay/,
  ],
  ['StatefulSet', {}, { replicas: 3, updatedReplicas: 3, readyReplicas: 3 }, /restarts all 3 Pods/],
])('a new template in a %s with %j and the status %j', (kind, spec, status, sentence) => {
  const [before, after] = ['old', 'new'].map((template) => ({ ...workload(kind, spec, template), status }));
  expect(restartOf(before, after)).toMatch(sentence);
});

test('scaling restarts nothing', () => {
  expect(
    restartOf(workload('Deployment', {}, 'same'), workload('Deployment', { replicas: 9 }, 'same')),
  ).toBeUndefined();
});

test("a Pod's new image restarts that container", () => {
  const pod = (image) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    spec: {
      containers: [
        { name: 'a', image: '1' },
        { name: 'b', image },
      ],
    },
  });
  expect(restartOf(pod('1'), pod('2'))).toBe('This restarts the container b.');
});
