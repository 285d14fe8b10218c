import { AxeBuilder } from '@axe-core/playwright';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { pageUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const button = (page, name) => page.getByRole('button', { name, exact: true });

test('a namespace is frozen, finished and thawed, and Paused follows a switch outside it', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const system = await cluster.newNamespace();
  const flags = (where) => configMap(where, { mode: 'git' }, { name: 'flags' });
  await deployFromGit(cluster.client, namespace, [configMap(namespace, {}, { name: 'near' })]);
  await deployFromGit(cluster.client, system, [flags(namespace), flags(system)]);
  const suspend = (value) =>
    kubectl([
      '-n',
      system,
      'patch',
      'kustomization/apps',
      '--type=merge',
      `-p={"spec":{"suspend":${value}}}`,
    ]);
  const suspended = () => kubectl(['-n', system, 'get', 'kustomization/apps', '-o=jsonpath={.spec.suspend}']);
  const [dialog, row] = [page.getByRole('dialog'), page.getByRole('row', { name: system })];

  await page.goto(pageUrl('sandbox', 'paused', namespace));
  await expect(page.getByText(`No pauses in ${namespace}`)).toBeVisible();
  await suspend(true);
  await expect(row).toContainText('kubectl patch');
  await suspend(null);
  await expect(row).toBeHidden();

  await button(page, 'Freeze…').click();
  await expect(dialog).toContainText(`also covers 1 object in ${system}`);
  await dialog.getByLabel('Reason').fill('payments are down');
  expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);
  await button(page, 'Freeze').dblclick();
  const banner = page.getByRole('status').filter({ hasText: 'froze it' });
  await expect(banner).toContainText(/is frozen.*payments are down.*not people/);
  await expect(row).toContainText('payments are down');
  expect(await suspended()).toBe('true');

  await suspend(null);
  await page.reload();
  await expect(banner).toContainText('only partly frozen');
  await button(page, 'Finish…').click();
  await button(page, 'Finish the freeze').click();
  await expect(banner).toContainText(/is frozen.*payments are down/);

  await button(page, 'Thaw…').click();
  await expect(dialog).toContainText('This resumes');
  await kubectl(['-n', namespace, 'patch', 'cm/flags', '-p={"data":{"mode":"hotfix"}}']);
  await button(page, 'Thaw').click();
  await expect(dialog).toContainText('hotfix');
  expect(await suspended()).toBe('true');
  await button(page, 'Thaw anyway').click();
  await expect(dialog).toBeHidden();
  await expect(banner).toBeHidden();
  await expect(page.getByText(`No pauses in ${namespace}`)).toBeVisible();
  expect(await suspended()).toBe('');
});
