import { expect, test } from 'vitest';
import { REVISION } from '#core/object/well-known.ts';
import { ago, crashLoop, NOW, object, ownedBy, pod, running, waiting, WEB } from '#test/health.ts';
import { digestOf } from './digest.ts';
import { Families } from './family.ts';
import { findProblems } from './problems.ts';

function find(objects, loading = false) {
  const families = new Families();
  for (const each of objects) families.put(digestOf(each));
  return findProblems(families, new Map(), NOW, loading);
}
const namesIn = (...args) => find(...args).problems.map((problem) => problem.object.name);

const READY = { ...running(60), ready: true };
const holding = (type, reason?) => ({ conditions: [{ type, status: 'True', reason }] });

/** A Deployment at its second revision, one of its ReplicaSets, and Pods of that. */
function family(name, pods, revision = '2') {
  const at = (value) => ({ annotations: { [REVISION]: value } });
  const spec = { template: { spec: { containers: [WEB] } } };
  const deployment = object('apps/v1', 'Deployment', name, { metadata: at('2'), spec });
  const set = ownedBy(deployment, object('apps/v1', 'ReplicaSet', `${name}-set`, { metadata: at(revision) }));
  return [deployment, set, ...pods.map((each) => ownedBy(set, each))];
}

test('makes one problem of a workload, whose field is in its template though a sidecar came first', () => {
  const injected = pod('a', crashLoop('OOMKilled'), { minutes: 6 });
  injected.spec.containers.unshift({ name: 'proxy' });
  const { problems, marks } = find(
    family('shop', [injected, pod('b', waiting('ErrImagePull')), pod('c', READY)]),
  );
  expect(problems).toMatchObject([
    {
      object: { kind: 'Deployment', name: 'shop' },
      origin: { name: 'a' },
      reason: 'OOMKilled',
      since: ago(6),
      pods: { affected: 2, total: 3 },
      steps: [
        { type: 'logs', object: { name: 'a' }, container: 'web', previous: true },
        { type: 'rollback', object: { name: 'shop' } },
        {
          type: 'edit',
          object: { name: 'shop' },
          pointer: '/spec/template/spec/containers/0/resources/limits/memory',
        },
      ],
    },
  ]);
  expect([...marks.keys()].toSorted()).toEqual(['a', 'b', 'shop', 'shop-set']);
});

test('offers no roll back for a Pod of an earlier revision', () => {
  expect(find(family('shop', [pod('a', crashLoop())], '1')).problems[0].steps).toMatchObject([
    { type: 'logs' },
  ]);
});

test('offers no roll back for a Pod whose Node is lost', () => {
  const [{ steps }] = find(family('shop', [pod('a', READY, { ready: false })])).problems;
  expect(steps).toMatchObject([{ type: 'open', object: { kind: 'Node' } }]);
});

test('puts a lost Node first, then crashes by their share, and warnings last', () => {
  const objects = [
    object('v1', 'PersistentVolumeClaim', 'claim'),
    ...family('image', [pod('a', waiting('ErrImagePull'))]),
    ...family('half', [pod('b', crashLoop()), pod('c', READY)]),
    ...family('whole', [pod('d', crashLoop())]),
    object('v1', 'Node', 'node', {}, 60),
  ];
  expect(namesIn(objects)).toEqual(['node', 'whole', 'half', 'image', 'claim']);
});

test('forgets an evicted Pod once a later one runs, but still marks its row', () => {
  const evicted = pod('a', {}, { phase: 'Failed', minutes: 9 });
  evicted.status.reason = 'Evicted';
  expect(namesIn(family('shop', [evicted, pod('b', READY, { minutes: 20 })]))).toEqual(['shop']);
  const { problems, marks } = find(family('shop', [evicted, pod('b', READY)]));
  expect([problems, [...marks.keys()]]).toEqual([[], ['a']]);
});

test("a failed Job is its CronJob's problem, until a later run succeeds or it is suspended", () => {
  const cronJob = (more) => object('batch/v1', 'CronJob', 'report', more);
  const job = (name, status, minutes) =>
    ownedBy(cronJob(), object('batch/v1', 'Job', name, { status }, minutes));
  const failed = job('run-2', { ...holding('Failed', 'BackoffLimitExceeded'), failed: 3 }, 30);
  const attempt = ownedBy(failed, pod('a', { state: { terminated: { exitCode: 2 } } }, { phase: 'Failed' }));
  const history = [job('run-1', holding('Complete'), 60), failed, attempt];

  expect(find([cronJob(), ...history, job('run-3', {}, 1)]).problems).toMatchObject([
    {
      object: { name: 'report' },
      message: 'Job run-2 failed 3 times and gave up. web exited with code 2.',
      steps: [{ type: 'logs', object: { name: 'a' }, previous: false }],
    },
  ]);
  expect(namesIn([cronJob(), ...history, job('run-3', holding('Complete'), 1)])).toEqual([]);
  expect(namesIn([cronJob({ status: { lastSuccessfulTime: ago(1) } }), ...history])).toEqual([]);
  expect(namesIn([cronJob({ spec: { suspend: true } }), ...history])).toEqual([]);
  expect(namesIn([job('run-2', holding('Complete'), 30), attempt])).toEqual([]);
});

test('a CronJob whose failed Job has been deleted is still a problem, and a Job that is left says more', () => {
  const cronJob = (status) =>
    object('batch/v1', 'CronJob', 'report', { status: { lastScheduleTime: ago(30), ...status } });
  const failed = object('batch/v1', 'Job', 'run', { status: holding('Failed', 'DeadlineExceeded') }, 30);
  const messages = (objects) => find(objects).problems.map(({ message }) => message);

  expect(messages([cronJob({ lastSuccessfulTime: ago(90) })])).toEqual([
    'No success is recorded for its latest run.',
  ]);
  expect(messages([cronJob(), ownedBy(cronJob(), failed)])).toEqual(['Job run was stopped at its deadline.']);
  expect(messages([cronJob({ lastSuccessfulTime: ago(29) })])).toEqual([]);
  expect(messages([cronJob({ active: [{ name: 'run' }] })])).toEqual([]);
});

test("an operator's resource stands for its one workload, and a Node never for its static Pod", () => {
  const database = object('example.org/v1', 'Database', 'db');
  const below = (name) => {
    const [top, ...rest] = family(name, [pod(`${name}-pod`, crashLoop())]);
    return [ownedBy(database, top), ...rest];
  };
  expect(namesIn([database, ...below('one')])).toEqual(['db']);
  expect(namesIn([database, ...below('one'), ...below('two')])).toEqual(['one', 'two']);
  const node = object('v1', 'Node', 'node', { status: holding('Ready') });
  expect(namesIn([node, ownedBy(node, pod('etcd', crashLoop()))])).toEqual(['etcd']);
});

test('groups Pods under an owner that cannot be read, once it is clear that it will not be', () => {
  const pods = family('shop', [pod('a', crashLoop()), pod('b', crashLoop())]).slice(2);
  expect([namesIn(pods, true), namesIn(pods)]).toEqual([[], ['shop-set']]);
});

test('ends on owners that own each other', () => {
  const [a, b] = [pod('a', crashLoop()), pod('b', READY)];
  expect(namesIn([ownedBy(b, a), ownedBy(a, b)])).toEqual(['b']);
});
