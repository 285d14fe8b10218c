import { AxeBuilder } from '@axe-core/playwright';
import { makeRepository, serveRepository } from '#test/git.ts';
import { pageUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

test('a repository is mirrored after a refusal and a cancelled try, then removed', async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 502.*repositories\/connect/);
  const served = await serveRepository(makeRepository({ 'a.yaml': 'a: 1\n' }));
  const button = (name) => page.getByRole('button', { name, exact: true });
  const [dialog, row] = [page.getByRole('dialog'), page.getByRole('row', { name: served.url })];
  async function mirror(before) {
    served.hooks.before = before;
    await dialog.getByLabel('URL').fill(served.url.replace('//', '//me:hunter2@'));
    await button('Mirror it').dblclick();
  }

  await page.goto(pageUrl('sandbox', 'repositories'));
  await button('Connect a repository…').click();
  await mirror(() => 401);
  await expect(dialog.getByRole('alert')).toContainText(`git ls-remote ${served.url}`);
  await expect(dialog.getByLabel('URL')).toHaveValue(served.url);
  expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);

  await mirror(() => new Promise(() => {}));
  await expect(dialog.getByRole('progressbar')).toBeVisible();
  await button('Cancel').click();
  await expect(row).toBeHidden();

  await button('Connect a repository…').click();
  await mirror(undefined);
  await expect(row).toContainText('A mirror in the cache');
  await expect(page.locator('body')).not.toContainText('hunter2');

  await row.getByRole('button', { name: 'Remove…' }).click();
  await button('Remove').click();
  await expect(dialog).toBeHidden();
  await expect(row).toBeHidden();
  served.close();
});
