import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readLog } from './read-log.ts';

/** From a stand-in for the cluster that sends a byte at a time. */
async function read(body, ended) {
  const bytes = [...Buffer.from(body)].map((byte) => Buffer.of(byte));
  const client = { stream: async () => Readable.from(bytes, { objectMode: false, highWaterMark: 1 }) };
  const request = { query: {}, startedAt: '', ended, signal: new AbortController().signal, onOpen() {} };
  const texts = [];
  for await (const lines of readLog(client, request)) texts.push(...lines.map(({ text }) => text));
  return texts;
}

test('characters survive any split, and half a line counts only once its container has ended', async () => {
  const body = '2026-01-01T00:00:00Z 抹茶 🙂\n2026-01-01T00:00:01Z half';
  expect(await read(body, false)).toEqual(['抹茶 🙂']);
  expect(await read(body, true)).toEqual(['抹茶 🙂', 'half']);
});

test("a kubelet's complaint is an error, and no line of the container's", async () => {
  await expect(read('unable to retrieve container logs for containerd://1', true)).rejects.toThrow(
    'unable to retrieve',
  );
});
