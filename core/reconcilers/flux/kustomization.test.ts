import { expect, test } from 'vitest';
import { withForecasts } from '#core/forecast/forecast.ts';
import { kustomization } from './kustomization.ts';

const SSA = 'kustomize.toolkit.fluxcd.io/ssa';
const type = kustomization;
const ref = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization', name: 'apps' };
const entry = (manager, fieldsV1) => ({ manager, operation: 'Apply', fieldsV1 });

function verdict(field, { ssa, ssaBy = 'other', spec = {}, unread, takenFrom = [] }) {
  const managedFields = [entry('kustomize-controller', { 'f:spec': { 'f:git': {} } })];
  if (ssa) managedFields.push(entry(ssaBy, { 'f:metadata': { 'f:labels': { [`f:${SSA}`]: {} } } }));
  const metadata = { name: 'web', labels: ssa ? { [SSA]: ssa } : {}, managedFields };
  const parent = unread
    ? { type, ref, unread: { state: unread, message: 'No.' } }
    : { type, ref, object: { ...ref, spec } };
  const change = { op: 'replace', pointer: `/spec/${field}`, path: ['f:spec', `f:${field}`], takenFrom };
  return withForecasts({ apiVersion: 'x/v1', kind: 'X', metadata }, [parent], [change], { shape: {} })[0]
    .forecast.verdict;
}

test.each([
  ['stays', 'git', { ssa: 'Ignore' }],
  ['stays', 'git', { ssa: 'IfNotPresent', ssaBy: 'kustomize-controller' }],
  ['reverted', 'git', { ssa: 'IfNotPresent' }],
  ['reverted', 'git', { ssa: 'Merge' }],
  ['reverted', 'git', { spec: { ignore: [{ paths: ['/spec/gi'] }] } }],
  ['unknown', 'git', { spec: { ignore: [{ paths: ['/spec'], target: { name: 'w.*' } }] } }],
  ['unknown', 'git', { unread: 'forbidden' }],
  ['unknown', 'git', { unread: 'missing' }],
  ['stays', 'other', { unread: 'forbidden' }],
  ['unknown', 'other', { unread: 'missing' }],
  ['unknown', 'git', { ssa: 'Ignore', takenFrom: [{ manager: 'some-operator', operation: 'Update' }] }],
])('%s: spec.%s with %j', (expected, field, options) => {
  expect(verdict(field, options)).toBe(expected);
});
