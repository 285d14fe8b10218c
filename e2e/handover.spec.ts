import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { configMap } from '#test/objects.ts';
import { homeUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

test('the Overview leads to a report that can be read, copied and downloaded', async ({
  page,
  context,
  cluster,
  namespace,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const set = (value) =>
    cluster.kubectl([
      '-n',
      namespace,
      'patch',
      'cm/flags',
      '-p',
      JSON.stringify({ data: { banner: value } }),
    ]);
  await cluster.apply('test', configMap(namespace, { banner: 'off' }, { name: 'flags' }));
  await set('<img src=x>');

  await page.goto(homeUrl('sandbox', namespace));
  await page.getByRole('link', { name: 'Handover' }).click();
  const byHand = page.getByRole('region', { name: 'Changed by hand' });
  await expect(byHand).toContainText(/flags with kubectl patch.*<img src=x>/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await set('on');
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(byHand).toContainText(/banner: .*on/);

  await page.getByRole('button', { name: 'Copy Markdown' }).click();
  await expect(page.getByText('Copied the report').first()).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^# Handover[^]*`data.banner`: .*`on`/);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toBe(`${copied}\n`);

  await page.getByLabel('Changes of the last').selectOption('24h');
  await expect(page).toHaveURL(/since=24h/);
  await byHand.getByRole('link', { name: 'flags' }).click();
  await expect(page.getByRole('heading', { name: 'flags' })).toBeVisible();
});
