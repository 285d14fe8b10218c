import { expect, test, vi } from 'vitest';
import { createClientCache } from './cache.ts';

const [alice, bob] = [{}, {}];

test('a load is shared by the callers of one client, and never between clients', async () => {
  const cache = createClientCache(Infinity);
  let loads = 0;
  const get = (client) => cache.get(client, 'key', async () => ++loads);
  expect(await Promise.all([get(alice), get(alice), get(bob)])).toEqual([1, 1, 2]);
  cache.forget(alice, 'key');
  expect(await Promise.all([get(alice), get(bob)])).toEqual([3, 2]);
});

test('neither a failure nor an expired value is served again', async () => {
  const load = vi
    .fn()
    .mockRejectedValueOnce(new Error('Down'))
    .mockResolvedValueOnce(1)
    .mockResolvedValueOnce(2);
  const lasting = createClientCache(Infinity);
  await expect(lasting.get(alice, 'key', load)).rejects.toThrow('Down');
  expect(await lasting.get(alice, 'key', load)).toBe(1);

  const fleeting = createClientCache(0);
  await fleeting.get(alice, 'key', async () => 'old');
  expect(await fleeting.get(alice, 'key', load)).toBe(2);
});
