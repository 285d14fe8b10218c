import { expect, test } from 'vitest';
import { toPointer, withValueAtSteps } from '#core/json/pointer.ts';
import { entryOf, followEntry, formOf, taintProblems } from './entries.ts';
import { evictionsOf } from './evictions.ts';
import { groupNodes, searchGroups, taintsOf } from './groups.ts';
import { judge } from './judge.ts';
import { placementOf } from './placement.ts';
import { podSpecsIn } from './pod-specs.ts';
import { readTaint, readToleration, tolerates, tolerationFor } from './taints.ts';

const taint = (key, effect, value = '') => ({ key, value, effect });
const node = (name, taints = [], labels = {}) => ({ name, taints, labels, cordoned: false });
const template = (spec) => placementOf({ apiVersion: 'batch/v1', kind: 'Job', spec }, ['spec']);
const lasting = (key, tolerationSeconds) => ({ key, operator: 'Exists', tolerationSeconds });

test.each([
  ['Gt', '5', '6', true],
  ['Gt', '5', '5', false],
  ['Lt', '5', '-1', true],
  ['Gt', '5', '06', false],
  ['Gt', '9007199254740992', '9007199254740993', true],
  ['Gt', '5', '9223372036854775808', false],
])('%s %s against a taint of %s: %s', (operator, value, found, expected) => {
  expect(tolerates(readToleration({ key: 'sla', operator, value }), taint('sla', 'NoSchedule', found))).toBe(
    expected,
  );
});

test('each taint uses its first toleration, and the shortest stay wins', () => {
  const tolerations = [lasting('a', 60), lasting('a', 5), lasting('b', 30)];
  const tainted = node('n', [taint('a', 'NoExecute'), taint('b', 'NoExecute')]);
  expect(judge(tainted, template({ tolerations }))).toMatchObject({ verdict: 'evicted', evictedAfter: 30 });
});

test('a template with nodeName passes the scheduler by, but not the kubelet', () => {
  const pinned = template({ nodeName: 'here' });
  expect(judge(node('here', [taint('a', 'NoSchedule')]), pinned).verdict).toBe('schedulable');
  expect(judge(node('here', [taint('a', 'NoExecute')]), pinned).verdict).toBe('blocked');
  expect(judge(node('there'), pinned).verdict).toBe('blocked');
});

test('Nodes are grouped by what decides for them, with the nearest miss first', () => {
  const [gpu, spot] = [taint('gpu', 'NoSchedule'), taint('spot', 'PreferNoSchedule')];
  const nodes = [
    node('elsewhere-1', [], { zone: 'b' }),
    node('elsewhere-2', [], { zone: 'c' }),
    node('gpu-1', [gpu, spot], { zone: 'a' }),
    node('gpu-2', [spot, gpu], { zone: 'a' }),
    node('spot', [spot], { zone: 'a' }),
  ];
  const groups = (tolerations) =>
    groupNodes(nodes, template({ nodeSelector: { zone: 'a' }, tolerations })).map((group) => [
      group.verdict,
      ...group.nodes,
    ]);
  expect(groups([])).toEqual([
    ['discouraged', 'spot'],
    ['blocked', 'gpu-1', 'gpu-2'],
    ['blocked', 'elsewhere-1', 'elsewhere-2'],
  ]);
  expect(groups([gpu, spot].map(tolerationFor))[0]).toEqual(['schedulable', 'gpu-1', 'gpu-2']);
});

test("the autoscaler's timestamps split no group, and are left out of a toleration", () => {
  const key = 'ToBeDeletedByClusterAutoscaler';
  const nodes = ['1790000001', '1790000002'].map((time) => node(time, [taint(key, 'NoSchedule', time)]));
  const verdicts = (tolerations) =>
    groupNodes(nodes, template({ tolerations })).map((group) => [group.verdict, group.nodes.length]);
  expect(verdicts([])).toEqual([['blocked', 2]]);
  expect(verdicts([tolerationFor(judge(nodes[0], template({})).findings[0].taint)])).toEqual([
    ['schedulable', 2],
  ]);
  expect(verdicts([{ key, value: '1790000001' }])).toEqual([
    ['schedulable', 1],
    ['blocked', 1],
  ]);
  expect(taintsOf(nodes)).toEqual([taint(key, 'NoSchedule')]);
});

test('a search finds Nodes by name or by taint', () => {
  const nodes = [
    node('web-1'),
    node('web-2'),
    node('a', [taint('pool', 'NoSchedule', 'GPU')]),
    { ...node('b'), cordoned: true },
  ];
  const found = (text) => searchGroups(groupNodes(nodes, template({})), text).map((group) => group.nodes);
  expect(found('')).toEqual([['web-1', 'web-2'], ['a'], ['b']]);
  expect(found(' Web-2 ')).toEqual([['web-2']]);
  expect(found('pool=gpu')).toEqual([['a']]);
  expect(found('cordon')).toEqual([['b']]);
  expect(found('tolerated')).toEqual([]);
});

test('a reason names only the first values of a long affinity', () => {
  const matchFields = [{ key: 'metadata.name', operator: 'In', values: 'abcdefg'.split('') }];
  const required = { nodeSelectorTerms: [{ matchFields }] };
  const placement = template({
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } },
  });
  expect(judge(node('g'), placement).verdict).toBe('schedulable');
  expect(judge(node('z'), placement).findings[0].reason).toContain('In (a, b, c, d, e and 2 more)');
});

test('Pod specs are found at any depth, and edited in place', () => {
  const pod = { spec: { containers: [] } };
  const object = {
    spec: { head: { template: pod }, workers: [{ template: pod }, { template: pod }] },
    status: pod,
  };
  const found = podSpecsIn(object);
  expect(found.map(toPointer)).toEqual([
    '/spec/head/template/spec',
    '/spec/workers/0/template/spec',
    '/spec/workers/1/template/spec',
  ]);
  expect(withValueAtSteps(object, [...found[2], 'tolerations'], []).spec.workers).toEqual([
    { template: pod },
    { template: { spec: { containers: [], tolerations: [] } } },
  ]);
  expect(podSpecsIn({ kind: 'ControllerRevision', data: { spec: { template: pod } } })).toEqual([]);
});

test("an operator's podTemplate needs no containers, and a policy's pattern is no template", () => {
  const pod = { spec: { containers: [] } };
  const spec = {
    sets: [{ podTemplate: { spec: {} } }],
    podSpec: pod.spec,
    rules: [{ validate: { pattern: pod } }],
  };
  expect(podSpecsIn({ spec }).map(toPointer)).toEqual(['/spec/sets/0/podTemplate/spec', '/spec/podSpec']);
});

test.each([
  ['among its twins', [lasting('a', 600), lasting('a', 600)], 1],
  ['when it moves', [lasting('a', 600), lasting('b')], 0],
  ['when its limit changes', [lasting('b'), lasting('a', 900)], 1],
  ['and no other once it is gone', [lasting('a', 5), lasting('b')], -1],
])('a form follows its entry %s', (_, entries, expected) => {
  expect(followEntry(entries, lasting('a', 600), 1)).toBe(expected);
});

test('a running countdown is not moved by a new taint, but is cut short or called off', () => {
  const pods = [{ name: 'p', tolerations: [lasting('old', 300), lasting('new', 10)].map(readToleration) }];
  const [old, fresh, strange] = ['old', 'new', 'strange'].map((key) => taint(key, 'NoExecute'));
  expect(evictionsOf(pods, [], [old])).toMatchObject([{ clock: 'starts', seconds: 300 }]);
  expect(evictionsOf(pods, [old], [old, fresh])).toMatchObject([{ clock: 'running', seconds: 300 }]);
  expect(evictionsOf(pods, [old], [old, strange])).toMatchObject([{ clock: 'starts', seconds: 0 }]);
  expect(evictionsOf(pods, [old], [])).toMatchObject([{ clock: 'stops' }]);
  expect(evictionsOf(pods, [], [taint('strange', 'NoSchedule')])).toEqual([]);
});

test('a form keeps what it does not show, and every digit', () => {
  const entry = {
    key: 'a',
    effect: 'NoExecute',
    timeAdded: '2025-01-01T00:00:00Z',
    tolerationSeconds: 2n ** 55n,
  };
  expect(entryOf({ ...formOf(entry), value: 'on' }, entry)).toEqual({ ...entry, value: 'on' });
  expect(taintProblems(formOf(entry), [readTaint(entry)]).effect).toContain('already has');
});
