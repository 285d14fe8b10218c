import { expect, test } from 'vitest';
import { withRecord } from '#core/reconcilers/record.ts';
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
  const pause = { field: '/spec/suspend', value: true, previous: { value: false, owners: [] } };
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
