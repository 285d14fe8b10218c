import { expect, test } from '@playwright/test';
import { refOf } from '#core/object/identity.ts';
import { LOG_RATE } from '#sandbox/nodes/log-script.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { judged, report, watchLongTasks } from './measure.ts';

const RATE = 10_000;
const SECONDS = Number(process.env.KADASTRE_BENCH_SECONDS ?? 60);
const CASES = [
  { title: 'one Pod', replicas: 1, search: '' },
  { title: 'ten Pods, wrapped and filtered', replicas: 10, search: '?wrap&filter&q=GET' },
];

for (const { title, replicas, search } of CASES) {
  test(`10,000 lines a second from ${title}`, async ({ page }) => {
    const { client, apply, newNamespace, kubectl } = clusterTools(process.env.KADASTRE_E2E_KUBECONFIG);
    const namespace = await newNamespace();
    const workload = deployment(namespace, undefined, { paused: false, replicas });
    workload.spec.template.metadata.annotations = { [LOG_RATE]: String(RATE / replicas) };
    const ref = refOf(await apply('bench', workload));
    const link = process.env.KADASTRE_E2E_LINK;
    await page.addInitScript(() => localStorage.setItem('kadastre.guide-dismissed', 'true'));
    await page.goto(link);
    await page.waitForURL(/\/c\//);
    await page.goto(new URL(objectUrl(client.context, ref, 'logs') + search, link).href);

    // From the first dropped line on, the page's buffer is full.
    const footer = page.getByText(/Dropped [\d,]+ older/);
    await footer.waitFor({ timeout: 120_000 });
    const devtools = await page.context().newCDPSession(page);
    async function sample() {
      await devtools.send('HeapProfiler.collectGarbage');
      const { usedSize } = await devtools.send('Runtime.getHeapUsage');
      const dropped = Number(/Dropped ([\d,]+)/.exec(await footer.textContent())[1].replaceAll(',', ''));
      return { megabytes: usedSize / 1e6, dropped, time: Date.now() };
    }

    const first = await sample();
    await page.evaluate(watchLongTasks);
    await page.waitForTimeout(SECONDS * 1000);
    const tasks = await page.evaluate(() => window.longTasks);
    const newest = await page.getByRole('log').locator('time').last().getAttribute('datetime');
    const lag = Date.now() - Date.parse(newest);
    const last = await sample();
    await kubectl(['delete', 'namespace', namespace, '--wait=false']);

    const rate = ((last.dropped - first.dropped) * 1000) / (last.time - first.time);
    report(`Logs of ${title}: ${rate.toFixed(0)} lines a second for ${SECONDS} s, ending ${lag} ms behind`);
    report(`  Tasks over 50 ms: ${judged(tasks.length, 0, ' tasks')} ${tasks.join(' ')}`);
    const heap = `${first.megabytes.toFixed(1)} MB, then ${last.megabytes.toFixed(1)} MB`;
    report(`  The page's heap: ${heap}, a ratio of ${judged(last.megabytes / first.megabytes, 1.1)}`);
    expect(rate, 'the page kept up, or the figures mean nothing').toBeGreaterThan(RATE * 0.9);
  });
}
