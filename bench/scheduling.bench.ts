import pMap from 'p-map';
import type { JsonObject } from '#core/json/value.ts';
import { objectUrl } from '#web/api/links.ts';
import { expect, test } from '../e2e/fixtures.ts';
import { report, sandboxClient, timed } from './measure.ts';

const NODES = 5000;
const POOLS = 20;
const PATH = ['api', 'v1', 'nodes'];

/** About 5 kB, most of it the list of images, as on a real Node. */
function nodeNumber(index: number): JsonObject {
  const [name, pool] = [`bench-${index}`, `pool-${index % POOLS}`];
  const images = Array.from({ length: 40 }, (_, image) => ({
    names: [`shop/image-${image}@sha256:${'0'.repeat(64)}`],
  }));
  return {
    metadata: { name, labels: { bench: 'true', pool, 'kubernetes.io/hostname': name } },
    spec: { taints: [{ key: 'pool', value: pool, effect: 'NoSchedule' }] },
    status: { images },
  };
}

test('the scheduling matrix with 5,000 Nodes', async ({ page }) => {
  test.setTimeout(600_000);
  const client = sandboxClient();
  const create = (index: number): Promise<unknown> =>
    client.request({ method: 'POST', path: PATH, body: nodeNumber(index) });
  await pMap(Array(NODES).keys(), create, { concurrency: 32 });
  await page.goto(
    objectUrl(client.context, {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      namespace: 'shop',
      name: 'mailer',
    }),
  );
  await page.locator('.view-line').first().waitFor();

  const raw = await timed(() => client.request({ path: PATH }));
  const opened = await timed(async () => {
    await page.getByRole('link', { name: 'Scheduling' }).click();
    await page.getByText('of 5,003 Nodes').waitFor();
  });
  const button = page.getByRole('button', { name: 'Tolerate this: pool=pool-7:' });
  const followed = await button.evaluate(async (element: HTMLElement) => {
    const started = performance.now();
    element.click();
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - started;
  });
  await expect(button).toBeHidden();
  report(
    `matrix ${opened.toFixed(0)} ms, raw list ${raw.toFixed(0)} ms; follows the draft in ${followed.toFixed(0)} ms`,
  );
  await client.request({ method: 'DELETE', path: PATH, query: { labelSelector: 'bench=true' } });
});
