import { runBundle } from '#test/bundles.ts';
import { configMap } from '#test/objects.ts';
import { expect, test } from './fixtures.ts';

const maps = (namespace, ...names) => names.map((name) => configMap(namespace, {}, { name }));

test('Apply and Delete stop at a member that their plan did not show @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const pipeline = (...names) =>
    runBundle(cluster.client, maps(namespace, ...names), { name: 'shop', namespace });
  const left = () =>
    kubectl(['-n', namespace, 'get', 'cm', '-l', 'applyset.kubernetes.io/part-of', '-o', 'name']);
  await pipeline('a');
  await page.goto(`/c/sandbox/${await cluster.newNamespace()}/apply`);
  const buffer = Buffer.from(JSON.stringify(maps(namespace, 'a')[0]));
  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles({ name: 'a.json', mimeType: 'text/plain', buffer });
  const plan = page.getByRole('complementary', { name: 'Plan' });
  await plan.getByLabel('Bundle name').fill('shop');
  await plan.getByText('Prune what this bundle').click();
  await plan.getByRole('button', { name: 'Plan' }).click();
  await expect(plan).toContainText(`The objects are in the namespace ${namespace}.`);
  await expect(plan).toContainText(`kadastre-bundle-shop in ${namespace}.`);
  await pipeline('b');
  await plan.getByRole('button', { name: 'Apply to sandbox' }).click();
  await expect(plan.getByRole('alert')).toContainText(`The plan is out of date: ConfigMap ${namespace}/b`);

  page.on('dialog', (leaving) => leaving.accept());
  await page.goto(`/c/sandbox/${namespace}/bundles`);
  await page.getByRole('button', { name: 'Delete…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('2 prune');
  await pipeline('c');
  await dialog.getByRole('button', { name: 'Delete from sandbox' }).click();
  await expect(dialog.getByRole('alert')).toContainText('The plan is out of date');
  expect(await left()).toBe('configmap/a\nconfigmap/b\nconfigmap/c\n');
  await dialog.getByRole('button', { name: 'Plan again' }).click();
  await dialog.getByRole('button', { name: 'Delete from sandbox' }).click();
  await expect(dialog).toContainText('3 pruned');
  expect(await left()).toBe('');
});

test('a deletion asks before it stops, and what is left is not shown as ready @slow', async ({
  page,
  cluster,
  namespace,
  webhooks,
}) => {
  await runBundle(cluster.client, maps(namespace, 'a', 'b', 'c'), { name: 'shop', namespace });
  let [isHeld, letGo] = [false, () => {}];
  const held = new Promise<void>((resolve) => (letGo = resolve));
  await webhooks.validating(
    { namespace, resources: ['configmaps'], operations: ['DELETE'] },
    async ({ oldObject }) => {
      if (oldObject?.metadata.name !== 'b') return;
      isHeld = true;
      await held;
    },
  );
  await page.goto(`/c/sandbox/${namespace}/bundles`);
  await page.getByRole('button', { name: 'Delete…' }).click();
  await page.getByRole('button', { name: 'Delete from sandbox' }).click();
  await expect.poll(() => isHeld).toBe(true);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog', { name: 'Stop deleting?' }).getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByRole('alert')).toContainText('Stopped.');
  await page.getByRole('button', { name: 'Close' }).click();
  letGo();
  const card = page.getByRole('article', { name: 'shop' });
  await expect(card).toContainText('deletion unfinished');
  await expect(card).not.toContainText(/of \d ready/);
});
