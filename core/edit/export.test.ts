import { expect, test } from 'vitest';
import { withRecord } from '#core/pause/record.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { exportManifest, exportPatch } from './export.ts';

test('a manifest leaves out status, server metadata and a pause', () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
  const head = { apiVersion: 'batch/v1', kind: 'CronJob' };
  const live = {
    ...head,
    metadata: { name: 'a', uid: 'u', annotations },
    spec: { suspend: true },
    status: {},
  };
  const pause = {
    by: 'admin',
    since: '2026-03-01T03:00:00Z',
    for: [],
    field: '/spec/suspend',
    value: true,
    previous: { value: false, owners: [] },
  };
  const yaml = writeYaml(withRecord(live, live, 'suspend', pause));
  expect(readYaml(exportManifest(yaml, { uid: 'u', yaml, shape: {} }))).toEqual({
    ...head,
    metadata: { name: 'a' },
    spec: { suspend: false },
  });
});

test.for([exportManifest, exportPatch])('a value typed into a Secret stays hidden', (render) => {
  const yaml = 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {a: <hidden>}\n';
  const text = render(`${yaml.replace('<hidden>', 'marker')}stringData: {b: marker}\n`, {
    uid: 'u',
    yaml,
    shape: {},
  });
  expect(text).toMatch(/^# The values of this Secret are left out[^]*b: <hidden>/);
  expect(text).not.toContain('marker');
});

test.for([
  [
    'v1',
    'Service',
    { clusterIP: '10.96.0.9', clusterIPs: ['10.96.0.9'], type: 'ClusterIP' },
    { type: 'ClusterIP' },
  ],
  ['v1', 'Service', { clusterIP: 'None' }, { clusterIP: 'None' }],
  [
    'batch/v1',
    'Job',
    { selector: {}, template: { metadata: { labels: { 'controller-uid': 'u', app: 'a' } } } },
    { template: { metadata: { labels: { app: 'a' } } } },
  ],
])('what the cluster assigned to a %s %s is left out', ([apiVersion, kind, spec, clean]) => {
  const yaml = writeYaml({ apiVersion, kind, metadata: { name: 'a' }, spec });
  expect(readYaml(exportManifest(yaml, { uid: 'u', yaml, shape: {} })).spec).toEqual(clean);
});
