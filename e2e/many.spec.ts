import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { expect, test } from './fixtures.ts';

test('a selection is scaled under one pause, spares what moved, and is undone as one', async ({
  page,
  cluster,
  namespace,
  kubectl,
}) => {
  const apps = ['a', 'b', 'c'].map((name) =>
    Object.assign(deployment(namespace, undefined, { replicas: 1 }), { metadata: { namespace, name } }),
  );
  await deployFromGit(cluster.client, namespace, apps);
  const run = (...words) => kubectl(['-n', namespace, ...words]);
  const replicas = () => run('get', 'deploy', '-o', 'jsonpath={.items[*].spec.replicas}');
  const dialog = page.getByRole('dialog');
  const button = (name) => dialog.getByRole('button', { name });

  await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
  await expect(page.getByRole('rowheader')).toHaveCount(3);
  await page.getByRole('grid').press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Scale' }).click();
  await page.getByLabel('Replicas of each').fill('2');
  await page.keyboard.press('Enter');

  await expect(dialog.getByRole('article')).toHaveText([/Will be reverted/]);
  await expect(button('Pause, then apply')).toBeDisabled();
  await button('Take from Flux').click();
  await run('scale', 'deploy/c', '--replicas=3');
  await button('Pause, then apply').dblclick();
  await expect(dialog).toContainText('Changed 2 of 3 objects. 1 changed by someone else.');
  expect(await replicas()).toBe('2 2 3');
  expect(await run('get', 'ks/apps', '-o', 'jsonpath={.spec.suspend}')).toBe('true');

  await button('Undo 2 objects').click();
  await button('Cancel').click();
  await button('Undo 2 objects').click();
  await expect(dialog.getByRole('article')).toHaveText([/Goes back to Flux/]);
  await button('Apply to 2 objects').click();
  await expect(dialog).toContainText('Undone 2 of 2 objects.');
  expect(await replicas()).toBe('1 1 3');
});
