import { text } from 'node:stream/consumers';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { test } from '@playwright/test';
import pMap from 'p-map';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { survey } from '#server/operations/survey/survey.ts';
import { compare, fillNamespace, report, sandboxClient, timed } from './measure.ts';

const OBJECTS = 10_000;
const ROUNDS = 21;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

test('a survey of 10,000 objects, against the same requests made raw', async () => {
  const client = sandboxClient();
  const namespace = 'surveyed';
  await fillNamespace(client, namespace, OBJECTS);

  const byList = new Map<string, ClusterRequest[]>();
  const recording: ClusterClient = {
    ...client,
    request: (request) => {
      const list = request.path.join('/');
      if (request.query?.limit)
        byList.set(list, [...(byList.get(list) ?? []), { ...request, signal: undefined }]);
      return client.request(request);
    },
  };
  const heaps: number[] = [];
  for await (const event of survey(recording, { namespace })) {
    if (event.type !== 'page' || event.objects < 100) continue;
    collectGarbage();
    heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
  }

  async function surveyed(): Promise<void> {
    for await (const event of survey(client, { namespace }))
      if (event.type === 'unread') throw new Error(event.unread.message);
  }
  async function readPages(pages: ClusterRequest[]): Promise<void> {
    for (const page of pages) await text(await client.stream(page));
  }
  const [ours, raw]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    raw.push(await timed(() => pMap(byList.values(), readPages, { concurrency: CONCURRENT_KINDS })));
    ours.push(await timed(surveyed));
  }
  compare('A survey', ours, 'the same requests made raw', raw, 2);
  report(`heap at the second page ${heaps[1]?.toFixed(1)} MB, at the last ${heaps.at(-1)?.toFixed(1)} MB`);
});
