import { expect, test } from 'vitest';
import { apply, client, newNamespace } from '#test/cluster.ts';
import { listEvents } from './events.ts';

test('lists the events of one uid from both Event APIs, newest first', async () => {
  const namespace = await newNamespace();
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' };
  const core = (name, uid, lastTimestamp) =>
    apply('test', {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name, namespace },
      involvedObject: { ...ref, uid },
      reason: name,
      lastTimestamp,
      source: { component: 'old' },
    });
  await core('a-middle', 'now', '2026-01-01T10:00:00Z');
  await core('z-oldest', 'now', '2026-01-01T09:00:00Z');
  await core('of-a-namesake', 'earlier', '2026-01-01T12:00:00Z');
  await apply('test', {
    apiVersion: 'events.k8s.io/v1',
    kind: 'Event',
    metadata: { name: 'series', namespace },
    regarding: { ...ref, uid: 'now' },
    type: 'Warning',
    reason: 'newest',
    action: 'Test',
    reportingController: 'example.com/new',
    reportingInstance: 'one',
    eventTime: '2026-01-01T08:00:00.000000Z',
    series: { count: 4, lastObservedTime: '2026-01-01T10:00:00.500000Z' },
  });
  expect((await listEvents(client, ref, 'now')).events).toMatchObject([
    { reason: 'newest', warning: true, count: 4, source: 'example.com/new' },
    { reason: 'a-middle', warning: false, count: 1, source: 'old' },
    { reason: 'z-oldest' },
  ]);
});
