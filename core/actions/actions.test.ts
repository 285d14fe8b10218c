import { expect, test } from 'vitest';
import { imagesOf, withImages } from './images.ts';
import { jobName } from './job.ts';
import { revisionsOf, rolledBack } from './revisions.ts';
import { steeringAutoscaler } from './scale.ts';

const MADE = '2030-01-01T00:00:00Z';
const template = (zone, metadata = {}) => ({ metadata, spec: { nodeName: zone } });
const record = (revision, kept) => ({
  apiVersion: 'apps/v1',
  kind: 'ControllerRevision',
  metadata: { name: `db-${revision}`, creationTimestamp: MADE },
  revision,
  data: { spec: { template: { $patch: 'replace', ...kept } } },
});
const fieldsV1 = { 'f:spec': { 'f:template': { 'f:spec': { 'f:nodeName': {} } } } };
const heldBy = (...claims) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: {
    name: 'db',
    managedFields: claims.map(([manager, time]) => ({ manager, time, operation: 'Apply', fieldsV1 })),
  },
  spec: { template: template('b') },
});
const records = [record(1, template('a')), record(2, template('b'))];

test.each([
  ['helm', [['helm', MADE]]],
  [
    undefined,
    [
      ['helm', MADE],
      ['flux', MADE],
    ],
  ],
  // It may have taken the field over since.
  [undefined, [['flux', '2030-01-01T00:10:00Z']]],
  [undefined, []],
])('the newest revision is by %s, if its change is held by %j', (manager, claims) => {
  expect(revisionsOf(heldBy(...claims), records, {}).map((each) => each.manager)).toEqual([
    manager,
    undefined,
  ]);
});

test('a record from before an upgrade of the cluster is still the current one', () => {
  const [revision] = revisionsOf(heldBy(), [record(1, template('b', { creationTimestamp: null }))], {});
  expect(revision).toMatchObject({ current: true, changes: [] });
});

test('revision 0 is the newest one while the controller has not yet seen the template', () => {
  const workload = { ...heldBy(), spec: { template: template('unseen') } };
  expect(rolledBack(workload, revisionsOf(workload, records, {}), 0).spec.template).toEqual(template('b'));
});

test('an image is set in an init container, and the object given is left alone', () => {
  const pod = {
    spec: { containers: [{ name: 'a', image: 'a:1' }], initContainers: [{ name: 'b', image: 'b:1' }] },
  };
  expect(imagesOf(withImages(pod, { b: 'b:2' })).map(({ image }) => image)).toEqual(['a:1', 'b:2']);
  expect(pod.spec.initContainers[0].image).toBe('b:1');
});

test("a Job's name fits a label, and has no dash after a dot", () => {
  expect(jobName('r'.repeat(52))).toHaveLength(63);
  expect(jobName(`${'r'.repeat(49)}.ab`)).toMatch(/^r{49}-manual-\w{5}$/);
});

test.each([
  [2, 3, 5, true],
  [2, 3, 0, false],
  [2, 0, 5, false],
  [0, 0, 5, true],
])(
  'an autoscaler with a minimum of %i steers a scale from %i to %i: %s',
  (value, replicas, wanted, steers) => {
    expect(!!steeringAutoscaler({ replicas, autoscalers: [{ min: { value } }] }, wanted)).toBe(steers);
  },
);
