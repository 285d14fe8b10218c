import { test } from '@playwright/test';
import { openContexts } from '#server/cluster/contexts.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { judged, report, watchLongTasks } from './measure.ts';

const KEYS = 20_000;
const LONGEST_ON_OPENING_MS = 200;

/** The worst case for the gutter: every line is a field of its own. */
test('main-thread tasks over 50 ms in a ConfigMap of 1 MB and 20,000 keys', async ({ page }) => {
  const data = Object.fromEntries(Array.from({ length: KEYS }, (_, index) => [`k${index}`, 'v'.repeat(40)]));
  const { KADASTRE_E2E_KUBECONFIG: kubeconfig, KADASTRE_E2E_LINK: link = '' } = process.env;
  const object = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'default', name: 'large' },
    data,
  };
  await applyObject(openContexts({ kubeconfig }).client(), object, { manager: 'bench', force: false });

  async function measure(name: string, action: () => Promise<void>): Promise<number[]> {
    await page.evaluate('longTasks.length = 0');
    await action();
    const tasks = await page.evaluate<number[]>('longTasks');
    report(`${name}: ${tasks.length} long tasks, in ms: ${tasks.join(' ')}`);
    return tasks;
  }

  await page.addInitScript(watchLongTasks);
  await page.goto(link);
  await page.waitForURL(/\/c\//);
  const context = decodeURIComponent(new URL(page.url()).pathname.split('/')[2] ?? '');
  const opening = await measure('open', async () => {
    const path = objectUrl(context, { apiVersion: 'v1', kind: 'ConfigMap', ...object.metadata });
    await page.goto(new URL(path, link).href);
    await page.locator('[data-kind=owned]').first().waitFor({ timeout: 60_000 });
  });
  report(`The longest task on opening: ${judged(Math.max(0, ...opening), LONGEST_ON_OPENING_MS, ' ms')}`);
  await page.locator('.view-line').nth(12).click();
  await measure('scroll', async () => {
    for (let step = 0; step < 20; step++) await page.keyboard.press('PageDown', { delay: 30 });
  });
  await page.keyboard.press('End');
  await measure('type', () => page.keyboard.type('abcdefghijklmnopqrst', { delay: 100 }));
  await measure('review', () => page.getByRole('article').first().waitFor({ timeout: 60_000 }));
});
