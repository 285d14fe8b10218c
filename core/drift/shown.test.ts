import { expect, test } from 'vitest';
import { driftOf } from './drift.ts';
import { shownDrift } from './shown.ts';

const settings = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data });

function shown(live, source, secretValues) {
  const comparison = { live: settings(live), source: settings(source), outcome: settings(source), shape: {} };
  return shownDrift(driftOf(comparison), comparison, secretValues);
}

test.each([
  ['a part of a value', { url: 'db://hunter2@db' }],
  ['base64', { header: `Basic ${btoa('hunter2')}` }],
  ['a key', { 'hunter2.conf': 'on' }],
  ['a short number', { pin: 471 }],
])("hides a Secret's value that the object does not show, as %s", (_, source) => {
  const drift = shown({}, source, ['hunter2', '471']);
  expect(drift).toMatchObject([{ hidden: true }]);
  expect(JSON.stringify(drift)).not.toMatch(new RegExp(`hunter2|471|${btoa('hunter2')}`));
});

test('shows one that the object has elsewhere', () => {
  const [drift] = shown({ user: 'hunter2' }, { user: 'hunter2', url: 'db://hunter2@db' }, ['hunter2']);
  expect(drift).toEqual({ pointer: '/data/url', path: ['f:data', 'f:url'], source: 'db://hunter2@db' });
});
