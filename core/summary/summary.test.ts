import { expect, test } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { containerLines } from './containers.ts';
import { factsOf } from './facts.ts';
import { podLine, refusalsOf } from './pods.ts';

const pod = (spec, status = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace: 'shop', name: 'web', ...metadata },
  spec,
  status,
});

const WITH_SIDECAR = pod(
  {
    initContainers: [{ name: 'migrate' }, { name: 'proxy', restartPolicy: 'Always' }],
    containers: [{ name: 'api' }],
    ephemeralContainers: [{ name: 'debug' }],
  },
  {
    initContainerStatuses: [
      { name: 'migrate', ready: true, state: { terminated: { exitCode: 0, reason: 'Completed' } } },
      { name: 'proxy', ready: true, restartCount: 1, state: { running: {} } },
    ],
    containerStatuses: [
      {
        name: 'api',
        ready: false,
        restartCount: 2,
        state: { running: {} },
        lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
      },
    ],
  },
);

test("a Pod's containers have their role, their state and their last ending", () => {
  expect(containerLines(WITH_SIDECAR)).toMatchObject([
    { name: 'migrate', role: 'init', state: 'Completed' },
    { name: 'proxy', role: 'sidecar', state: 'Running' },
    { name: 'api', role: undefined, state: 'Running, not ready', lastEnding: 'OOMKilled, exit code 137' },
    { name: 'debug', role: 'ephemeral', state: undefined },
  ]);
});

test('a sidecar counts towards ready, and a finished init container does not', () => {
  const family = { object: WITH_SIDECAR, between: [], pods: [WITH_SIDECAR] };
  expect(podLine(WITH_SIDECAR, {}, family)).toMatchObject({ ready: '1/2', restarts: 3 });
});

test("a CronJob's values lead into its Job template", () => {
  const spec = { serviceAccountName: 'cleaner', containers: [{ name: 'expire' }] };
  const cronJob = {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    spec: { schedule: '@daily', jobTemplate: { spec: { template: { spec } } } },
  };
  expect([...factsOf(cronJob), ...containerLines(cronJob)].map(({ path }) => describePath(path))).toEqual([
    'spec.schedule',
    'spec.jobTemplate.spec.template.spec.serviceAccountName',
    'spec.jobTemplate.spec.template.spec.containers[expire]',
  ]);
});

test('a workload with no ready Pod says 0, though its status omits the count', () => {
  const facts = factsOf({ apiVersion: 'apps/v1', kind: 'ReplicaSet', spec: { replicas: 2 }, status: {} });
  expect(facts.map(({ label, value }) => `${label} ${value}`)).toEqual(['Replicas 2', 'Ready 0']);
});

test('Pods that the scheduler refuses alike are counted as one, without those that are leaving', () => {
  const scheduled = (status, message?, metadata?) =>
    pod({}, { conditions: [{ type: 'PodScheduled', status, message }] }, metadata);
  const cpu = '0/3 nodes are available: 3 Insufficient cpu.';
  const refusals = refusalsOf([
    scheduled('False', 'Scheduling is blocked due to non-empty scheduling gates'),
    scheduled('False', cpu),
    scheduled('False', `${cpu} preemption: 0/3 nodes are available.`),
    scheduled('False', cpu, { deletionTimestamp: '2026-01-01T00:00:00Z' }),
    scheduled('True'),
  ]);
  expect(refusals).toMatchObject([
    { pods: 2, verdict: expect.stringContaining('3 lack CPU') },
    { pods: 1, verdict: expect.stringContaining('scheduling gates') },
  ]);
});
