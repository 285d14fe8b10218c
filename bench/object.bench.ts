import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { listUrl } from '#web/api/links.ts';
import { test } from '../e2e/fixtures.ts';
import { compare, judged, report, timed } from './measure.ts';

const ROUNDS = 21;
const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };

/** Runs in the page. */
async function request({ url, token, body }) {
  const started = performance.now();
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(
    url,
    body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers },
  );
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return { reply, ms: performance.now() - started };
}

test('reading a Deployment and previewing an edit to it', async ({ page, cluster, kubectl }, testInfo) => {
  const token = process.env.KADASTRE_E2E_LINK.split('#token=')[1];
  const urlOf = (route) =>
    `/api/v1/contexts/${cluster.client.context}/${route}?${new URLSearchParams(CHECKOUT)}`;
  const read = () => page.evaluate(request, { url: urlOf('object'), token });
  const { uid, yaml: base } = (await read()).reply;
  const draft = base.replace(/image: \S+/, 'image: shop/checkout:hotfix');
  const file = testInfo.outputPath('draft.yaml');
  writeFileSync(file, draft);
  // Status 1 means that it found the difference.
  const diff = () =>
    kubectl(['diff', '--server-side', '--force-conflicts', '-f', file]).catch((error) => {
      if (error.code !== 1) throw error;
    });

  const [reads, gets, previews, diffs] = [[], [], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    reads.push((await read()).ms);
    gets.push(await timed(() => kubectl(['get', 'deployment', 'checkout', '-n', 'shop', '-o', 'yaml'])));
    const body = { uid, base, draft, dryRun: true };
    previews.push((await page.evaluate(request, { url: urlOf('object/edit'), token, body })).ms);
    diffs.push(await timed(diff));
  }
  compare('GET object', reads, 'kubectl get -o yaml', gets, 0.25);
  compare('Previewing an edit', previews, 'kubectl diff --server-side', diffs, 0.75);
});

test('the script that is loaded before the first list', async ({ page, cluster }) => {
  await page.goto(listUrl(cluster.client.context, CHECKOUT, 'shop'));
  await page.getByRole('rowheader').first().waitFor();
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .filter((name) => name.endsWith('.js')),
  );
  const sizes = await Promise.all(
    scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );
  report(`Script before the first list, gzip: ${judged(sizes.reduce((a, b) => a + b) / 1000, 250, ' kB')}`);
});
