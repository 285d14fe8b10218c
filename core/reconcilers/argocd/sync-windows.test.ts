import { expect, test } from 'vitest';
import { isWindowClosed } from './sync-windows.ts';

const app = { metadata: { name: 'shop-prod' }, spec: { destination: { name: 'east', namespace: 'shop' } } };
const nightly = (kind, rest) => ({
  kind,
  schedule: '0 22 * * *',
  duration: '7h30m',
  applications: ['*-prod'],
  ...rest,
});

test.each([
  [true, '03:00', [nightly('deny')]],
  [false, '05:31', [nightly('deny')]],
  [false, '03:00', [nightly('allow')]],
  [true, '12:00', [nightly('allow')]],
  [true, '03:00', [nightly('allow'), nightly('deny')]],
  [true, '14:00', [nightly('deny', { timeZone: 'Asia/Tokyo' })]],
  [false, '03:00', [nightly('deny', { applications: ['*-test', 'shop'] })]],
  [true, '03:00', [nightly('deny', { applications: ['other'], clusters: ['e*s*'] })]],
  [false, '03:00', [nightly('deny', { namespaces: ['other'], andOperator: true })]],
  [true, '12:00', [nightly('deny', { schedule: 'at night' })]],
  [false, '03:00', []],
])('closed is %s at %s UTC with %j', (closed, time, syncWindows) => {
  expect(isWindowClosed({ spec: { syncWindows } }, app, Date.parse(`2026-03-04T${time}:00Z`))).toBe(closed);
});
