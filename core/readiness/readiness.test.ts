import { expect, test } from 'vitest';
import { troubleOf } from './pod-trouble.ts';
import { readinessOf, rolloutOf } from './readiness.ts';

const NOW = Date.parse('2026-01-01T00:01:00Z');
const is = (type, status = 'True', reason = '') => ({ type, status, reason });
const having = (...conditions) => ({ conditions });
const ROLLED = {
  ...having(is('Available'), is('Progressing', 'True', 'NewReplicaSetAvailable')),
  observedGeneration: 2,
  replicas: 2,
  updatedReplicas: 2,
  readyReplicas: 2,
  availableReplicas: 2,
};
const NO_NODE = having(is('PodScheduled', 'False', 'Unschedulable'));
const partition = (at) => ({ spec: { replicas: 2, updateStrategy: { rollingUpdate: { partition: at } } } });

test.for([
  ['apps/v1 Deployment', ROLLED, 'ready'],
  ['apps/v1 Deployment', { ...ROLLED, observedGeneration: 1 }, 'progressing'],
  ['apps/v1 Deployment', { ...ROLLED, replicas: 3 }, 'progressing'],
  ['apps/v1 Deployment', { ...ROLLED, availableReplicas: 1 }, 'progressing'],
  ['apps/v1 Deployment', having(is('Progressing', 'False', 'ProgressDeadlineExceeded')), 'failed'],
  ['apps/v1 Deployment', ROLLED, 'terminating', { metadata: { deletionTimestamp: 'now' } }],
  ['apps/v1 StatefulSet', { ...ROLLED, updatedReplicas: 1 }, 'ready', partition(1)],
  ['apps/v1 StatefulSet', { ...ROLLED, updatedReplicas: 1 }, 'progressing', partition(0)],
  ['apps/v1 DaemonSet', { desiredNumberScheduled: 0 }, 'progressing'],
  ['apps/v1 DaemonSet', { desiredNumberScheduled: 0, observedGeneration: 2 }, 'ready'],
  ['batch/v1 Job', { startTime: 'now' }, 'ready'],
  ['batch/v1 Job', having(is('Failed')), 'failed'],
  ['v1 Pod', NO_NODE, 'progressing', { metadata: { creationTimestamp: '2026-01-01T00:00:50Z' } }],
  ['v1 Pod', NO_NODE, 'failed', { metadata: { creationTimestamp: '2026-01-01T00:00:00Z' } }],
  ['v1 PersistentVolumeClaim', { phase: 'Pending' }, 'progressing'],
  ['apiextensions.k8s.io/v1 CustomResourceDefinition', having(is('NamesAccepted', 'False')), 'failed'],
  ['example.com/v1 Deployment', {}, 'ready'],
  ['example.com/v1 Widget', having(is('Ready', 'False')), 'progressing'],
  ['example.com/v1 Widget', having(is('Ready'), is('Reconciling')), 'progressing'],
  ['example.com/v1 Widget', having(is('Stalled')), 'failed'],
])('%s with %j is %s', ([type, status, state, rest]) => {
  const [apiVersion, kind] = type.split(' ');
  const object = { apiVersion, kind, metadata: { generation: 2 }, spec: { replicas: 2 }, status, ...rest };
  expect(readinessOf(object, NOW).state).toBe(state);
});

test.for([
  ['StatefulSet', ROLLED, 'ready'],
  ['StatefulSet', { ...ROLLED, updatedReplicas: 1 }, 'progressing', true],
  ['StatefulSet', { ...ROLLED, availableReplicas: 1 }, 'progressing'],
  ['StatefulSet', { ...ROLLED, updatedReplicas: 0, observedGeneration: 1 }, 'progressing'],
  ['DaemonSet', { desiredNumberScheduled: 2, currentNumberScheduled: 2 }, 'progressing', true],
])('the rollout of an OnDelete %s with %j is %s', ([kind, status, state, held]) => {
  const spec = { replicas: 2, updateStrategy: { type: 'OnDelete' } };
  const rollout = rolloutOf({ apiVersion: 'apps/v1', kind, metadata: { generation: 2 }, spec, status }, NOW);
  expect([rollout.readiness.state, rollout.held]).toEqual([state, held]);
});

test('the rollout of a paused Deployment is held until it is complete', () => {
  const paused = { apiVersion: 'apps/v1', kind: 'Deployment', spec: { replicas: 2, paused: true } };
  expect(rolloutOf({ ...paused, status: { ...ROLLED, updatedReplicas: 0 } }, NOW).held).toBe(true);
  expect(rolloutOf({ ...paused, status: ROLLED }, NOW).held).toBeUndefined();
});

const KILLED = { terminated: { exitCode: 137, reason: 'OOMKilled' } };

test.for([
  [{ state: { waiting: { reason: 'ContainerCreating' } } }, undefined],
  [{ state: { terminated: { exitCode: 0 } } }, undefined],
  [{ state: { running: {} }, lastState: KILLED, ready: true }, undefined],
  [{ state: KILLED }, 'OOMKilled current'],
  [{ state: { running: {} }, lastState: KILLED }, 'OOMKilled previous'],
  [{ state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: KILLED }, 'CrashLoopBackOff previous'],
])('a container with %j has the trouble and log %s', ([status, expected]) => {
  const trouble = troubleOf({ status: { initContainerStatuses: [status] } });
  expect(trouble && `${trouble.reason} ${trouble.run}`).toBe(expected);
});
