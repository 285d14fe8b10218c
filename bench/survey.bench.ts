import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { test } from '@playwright/test';
import pMap from 'p-map';
import type { JsonObject } from '#core/json/value.ts';
import { NO_SURVEY, type Survey, withEvent } from '#core/survey/result.ts';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { applyObject } from '#server/cluster/objects.ts';
import { CONCURRENT_KINDS } from '#server/operations/scan.ts';
import { survey } from '#server/operations/survey/survey.ts';

const SIZES = [2500, 10_000];
const ONE_FINDING_IN = 200;
const ROUNDS = 5;
const namespace = 'survey-bench';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

async function seed(client: ClusterClient, index: number): Promise<void> {
  const metadata = { namespace, name: `settings-${index}` };
  const object = (rest: JsonObject): JsonObject => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata,
    ...rest,
  });
  const marks = { labels: { app: 'shop' }, annotations: { 'meta.helm.sh/release-name': 'shop' } };
  const data = { host: 'db', port: '5432', mode: 'fast' };
  await applyObject(client, object({ metadata: { ...metadata, ...marks }, data }), { manager: 'helm' });
  if (index % ONE_FINDING_IN > 0) return;
  await applyObject(client, object({ data: { debug: 'on' } }), { manager: 'kadastre-edit' });
}

async function run(client: ClusterClient, onPage = (): void => {}): Promise<Survey> {
  let result = NO_SURVEY;
  for await (const event of survey(client, { namespace })) {
    result = withEvent(result, event);
    if (event.type === 'page') onPage();
  }
  return result;
}

/** The first request of each list that a survey makes. */
async function listsOf(client: ClusterClient): Promise<ClusterRequest[]> {
  const lists: ClusterRequest[] = [];
  const request: ClusterClient['request'] = (sent) => {
    if (sent.query?.limit && !sent.query.continue) lists.push({ ...sent, signal: undefined });
    return client.request(sent);
  };
  const { context, contexts } = client;
  await run({ context, contexts, namespace, request, stream: (sent) => client.stream(sent) });
  return lists;
}

/** Reads every page, and parses none: the token is picked out of the text. */
async function readRaw(client: ClusterClient, list: ClusterRequest): Promise<void> {
  let next: string | undefined;
  do {
    const reply = await client.stream({ ...list, query: { ...list.query, continue: next } });
    const head = Buffer.concat(await reply.toArray()).toString('utf8', 0, 1000);
    next = /"continue":"([^"]+)"/.exec(head)?.[1];
  } while (next);
}

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0;

function liveHeap(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

test('a survey against the same paged requests made raw, and the memory that it holds', async () => {
  test.setTimeout(600_000);
  const client = openContexts({ kubeconfig: process.env.KADASTRE_E2E_KUBECONFIG }).client();
  const home = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
  await applyObject(client, home, { manager: 'bench' });

  let seeded = 0;
  for (const size of SIZES) {
    const indexes = Array.from({ length: size - seeded }, (_, index) => size - 1 - index);
    await pMap(indexes, (index) => seed(client, index), { concurrency: 32 });
    seeded = size;

    const lists = await listsOf(client);
    const { objects, manual } = await run(client);
    const [raw, surveyed]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      raw.push(
        await timed(() => pMap(lists, (list) => readRaw(client, list), { concurrency: CONCURRENT_KINDS })),
      );
      surveyed.push(await timed(() => run(client)));
    }
    const idle = liveHeap();
    let peak = idle;
    await run(client, () => (peak = Math.max(peak, liveHeap())));

    const ratio = (median(surveyed) / median(raw)).toFixed(2);
    process.stdout.write(
      `${objects} objects, ${manual.length} findings: raw ${Math.round(median(raw))} ms, ` +
        `survey ${Math.round(median(surveyed))} ms (${ratio} times), ${(peak - idle).toFixed(1)} MB held at most\n`,
    );
  }
});
