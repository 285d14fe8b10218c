import { expect, onTestFinished, test, vi } from 'vitest';
import { client, kubectl, newNamespace } from '#test/cluster.ts';
import { followTimeline } from './follow-timeline.ts';
import { recorderOf } from './recorder.ts';

test('a recorded change is told to those who follow its object or its namespace, and to no other', async () => {
  const namespace = await newNamespace();
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'flags' };
  await kubectl(['-n', namespace, 'create', 'configmap', 'flags']);
  onTestFinished(() => recorderOf(client).stop());
  await recorderOf(client).follow(ref);

  const [own, whole, other] = [ref, { namespace }, { ...ref, name: 'other' }].map((query) => {
    const send = vi.fn(() => queueMicrotask(() => subscription.acknowledge()));
    const subscription = followTimeline(client, { context: client.context, ...query }, send);
    onTestFinished(() => subscription.close());
    return send;
  });
  await kubectl(['-n', namespace, 'label', 'configmap', 'flags', 'mode=new']);

  // Once at the start, once for the change, and once for what follows it.
  await expect.poll(() => [own.mock.calls.length, whole.mock.calls.length]).toEqual([3, 3]);
  expect(other).toHaveBeenCalledOnce();
});
