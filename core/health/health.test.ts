import { describe, expect, test } from 'vitest';
import { ago, crashLoop, NOW, object, pod, running, waiting } from '#test/health.ts';
import { healthOf } from './health.ts';
import { schedulerVerdict } from './messages.ts';

const said = (subject, now = NOW, events = []) => {
  const health = healthOf(subject, now, events);
  return health && [health.state, health.label, health.message].filter(Boolean).join(': ');
};
const stateOf = (...args) => said(...args)?.split(':')[0];
const warning = (reason, message, minutes = 0) => ({ reason, message, lastSeen: ago(minutes) });
const crashed = (minutes, reason = 'Error') => ({
  terminated: { exitCode: 1, reason, startedAt: ago(minutes + 0.2), finishedAt: ago(minutes) },
});

describe('a Pod', () => {
  test.each([
    [crashLoop(), 'Crashing: web exited with code 1, 5 times.'],
    [crashLoop('OOMKilled'), 'Crashing: web was killed for using over 256Mi, 5 times.'],
    [
      waiting('ErrImagePull', 'rpc error: manifest unknown'),
      'Cannot pull: web cannot pull web:1: the registry has no such image.',
    ],
    [
      waiting('CreateContainerConfigError', "couldn't find key url in Secret shop/db"),
      'Missing key: web needs the key url, which Secret db lacks.',
    ],
    [
      waiting('CreateContainerConfigError', 'runAsNonRoot\nis set'),
      'Cannot start: web cannot start: runAsNonRoot is set.',
    ],
    [running(10), 'Not ready: web is running, but fails its readiness probe, GET /ready.'],
    [
      { ...running(0.1), restartCount: 4, lastState: crashed(0.2) },
      'Crashing: web exited with code 1, 4 times.',
    ],
    [{ ...running(60), ready: true }, 'Not ready: Its Node, node-1, no longer reports it as ready.'],
  ])('fails: %j', (status, expected) => {
    expect(said(pod('a', status, { ready: false }))).toBe(`failing: ${expected}`);
  });

  test('that is starting is no problem until its time is up', () => {
    const [creating, probed] = [pod('a', waiting('ContainerCreating')), pod('a', running(0))];
    expect([creating, probed].map((each) => stateOf(each, NOW + 20_000))).toEqual([
      'progressing',
      'progressing',
    ]);
    expect([creating, probed].map((each) => stateOf(each, NOW + 600_000))).toEqual(['warning', 'failing']);
    probed.spec.containers[0].startupProbe = { failureThreshold: 90, periodSeconds: 10 };
    expect(stateOf(probed, NOW + 600_000)).toBe('progressing');
  });

  test('that is ready between crashes warns, until it is steady', () => {
    const restarted = (restartCount) =>
      pod('a', { ...running(1), ready: true, restartCount, lastState: crashed(1) });
    expect(said(restarted(4))).toBe('warning: Restarted: web exited with code 1, 4 times.');
    expect(stateOf(restarted(4), NOW + 300_000)).toBe('healthy');
    expect(stateOf(restarted(1))).toBe('healthy');
  });

  test('is not blamed for an old crash or a reboot', () => {
    expect(said(pod('a', { ...running(600), lastState: crashed(600) }))).toContain('readiness probe');
    expect(stateOf(pod('a', { ...running(0), lastState: crashed(0, 'Unknown') }))).toBe('progressing');
  });

  test('takes a missing volume from a fresh event, and waits out any other failed mount', () => {
    const creating = pod('a', waiting('ContainerCreating'));
    const missing = 'MountVolume.SetUp failed for volume "v" : secret "tls" not found';
    expect(healthOf(creating, NOW, [warning('FailedMount', missing)]).steps).toEqual([
      {
        type: 'open',
        missing: true,
        object: { apiVersion: 'v1', kind: 'Secret', namespace: 'shop', name: 'tls' },
      },
    ]);
    expect(stateOf(creating, NOW, [warning('FailedMount', missing, 50)])).toBe('progressing');
    expect(stateOf(creating, NOW, [warning('FailedMount', 'timed out')])).toBe('progressing');
    expect(said(creating, NOW + 400_000, [warning('FailedMount', 'timed out')])).toBe(
      'warning: Not started: timed out.',
    );
  });
});

test.each([
  [
    '0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 2 Insufficient cpu. preemption: 0/3 nodes are available: 3 No victims.',
    '0 of 3 Nodes fit: 2 lack CPU, and 1 has a taint that it does not tolerate.',
  ],
  [
    '0/4 nodes are available: 1 node(s) had untolerated taint {a.io/b: c}, 2 node(s) had untolerated taint {d: }, 1 Insufficient nvidia.com/gpu.',
    '0 of 4 Nodes fit: 3 have a taint that it does not tolerate, and 1 lacks nvidia.com/gpu.',
  ],
  ['no nodes available to schedule pods', 'no nodes available to schedule pods.'],
])('puts the scheduler plainly: %s', (message, expected) => {
  expect(schedulerVerdict(message)).toBe(expected);
});

const condition = (type, status, reason, minutes = 0) => ({
  type,
  status,
  reason,
  lastTransitionTime: ago(minutes),
});
const having = (apiVersion, kind, conditions, spec = {}) =>
  object(apiVersion, kind, 'a', { spec, status: { conditions } });
const custom = (...conditions) => having('example.org/v1', 'Widget', conditions);
const application = (status) => object('argoproj.io/v1alpha1', 'Application', 'a', { status });
const missing = (minutes, operationState = {}) =>
  application({ health: { status: 'Missing', lastTransitionTime: ago(minutes) }, operationState });
const claim = (spec, annotations) =>
  object('v1', 'PersistentVolumeClaim', 'a', { spec, metadata: { annotations } }, 10);
const deleting = (minutes) =>
  object('v1', 'ConfigMap', 'a', { metadata: { deletionTimestamp: ago(minutes), finalizers: ['a.io/b'] } });

test.each([
  [
    'a rollout',
    having('apps/v1', 'Deployment', [
      condition('Available', 'False'),
      condition('Progressing', 'True', 'ReplicaSetUpdated'),
    ]),
    'progressing',
  ],
  [
    'a rollout past its deadline',
    having('apps/v1', 'Deployment', [condition('Progressing', 'False', 'ProgressDeadlineExceeded')]),
    'failing',
  ],
  [
    'the same, scaled to zero',
    having('apps/v1', 'Deployment', [condition('Progressing', 'False', 'ProgressDeadlineExceeded')], {
      replicas: 0,
    }),
    'suspended',
  ],
  [
    'a Deployment long unavailable',
    having('apps/v1', 'Deployment', [condition('Available', 'False', 'Few', 30)]),
    'warning',
  ],
  ['a silent Node', having('v1', 'Node', [condition('Ready', 'Unknown')]), 'failing'],
  [
    'a Node that joins',
    having('v1', 'Node', [condition('Ready', 'False', 'cni plugin not initialized')]),
    'progressing',
  ],
  [
    'a Node short of disk',
    having('v1', 'Node', [condition('Ready', 'True'), condition('DiskPressure', 'True')]),
    'warning',
  ],
  ['a claim that waits for a Pod', claim({ storageClassName: 'local' }), 'progressing'],
  [
    'a claim that is not provisioned',
    claim({ storageClassName: 'ssd' }, { 'volume.kubernetes.io/storage-provisioner': 'csi' }),
    'warning',
  ],
  ['a claim with no class', claim({}), 'warning'],
  ['a deletion', deleting(0), 'progressing'],
  ['a deletion that is stuck', deleting(2), 'warning'],
  ['a ConfigMap', object('v1', 'ConfigMap', 'a'), undefined],
  ['a ready resource', custom(condition('Ready', 'True'), condition('Degraded', 'False')), 'healthy'],
  [
    'a reconciler that retries',
    custom(condition('Reconciling', 'True'), condition('Ready', 'False', 'BuildFailed')),
    'failing',
  ],
  [
    'the same, suspended',
    having('example.org/v1', 'Widget', [condition('Ready', 'False', 'BuildFailed')], { suspend: true }),
    'suspended',
  ],
  ['a resource being made', custom(condition('Ready', 'False', 'Creating', 1)), 'progressing'],
  ['the same, for long', custom(condition('Ready', 'False', 'Creating', 30)), 'warning'],
  ['a long pipeline', custom(condition('Succeeded', 'Unknown', 'Running', 90)), 'progressing'],
  ['an Application whose objects are gone', missing(5), 'failing'],
  ['the same, from an Argo CD that tells no time', application({ health: { status: 'Missing' } }), 'failing'],
  ['a new Application', missing(0), 'progressing'],
  ['an Application in a long first sync', missing(5, { phase: 'Running' }), 'progressing'],
  ['a degraded Application', application({ health: { status: 'Degraded' } }), 'failing'],
  [
    'an Application that cannot be compared',
    application({ health: { status: 'Healthy' }, conditions: [{ type: 'ComparisonError' }] }),
    'failing',
  ],
])('judges %s', (_name, subject, expected) => {
  expect(stateOf(subject)).toBe(expected);
});

test('a StatefulSet that updates on delete is not healthy without its Pods, and tells of a quota', () => {
  const spec = { replicas: 2, updateStrategy: { type: 'OnDelete' } };
  const withPods = (replicas) =>
    object('apps/v1', 'StatefulSet', 'db', {
      spec,
      status: { replicas, readyReplicas: replicas, availableReplicas: replicas },
    });
  const refused = {
    reason: 'FailedCreate',
    message: 'exceeded quota: small, requested: pods=1',
    lastSeen: ago(1),
  };
  expect([stateOf(withPods(2)), stateOf(withPods(0))]).toEqual(['healthy', 'progressing']);
  expect(healthOf(withPods(0), NOW, [refused]).label).toBe('Over quota');
});

test('names the finalizer of a stuck deletion, and leads to it', () => {
  expect(healthOf(deleting(2), NOW)).toMatchObject({
    message: 'Its deletion waits for the finalizer a.io/b.',
    steps: [{ type: 'edit', pointer: '/metadata/finalizers' }],
  });
});

test("an Application's failed sync counts until it is in sync", () => {
  const operationState = { phase: 'Failed', message: 'a hook failed' };
  const after = (status) => application({ health: { status: 'Healthy' }, operationState, sync: { status } });
  expect([said(after('OutOfSync')), stateOf(after('Synced'))]).toEqual([
    'failing: Sync failed: a hook failed.',
    'healthy',
  ]);
});
