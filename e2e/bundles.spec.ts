import { configMap, widget, widgetCrd } from '#test/objects.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const file = (name, object, encoding = 'utf8') => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(`\uFEFF${JSON.stringify(object)}`, encoding),
});

test('a bundle is planned, decided, applied, listed and deleted', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const settings = configMap(
    namespace,
    { taken: 'theirs', kept: 'theirs' },
    { name: 'settings', annotations: { 'kadastre/apply-only': 'true' } },
  );
  await cluster.apply('helm', settings);
  await page.goto(`/c/sandbox/${namespace}/bundles`);
  await page.getByRole('link', { name: 'Apply manifests' }).click();
  const plan = page.getByRole('complementary', { name: 'Plan' });
  const row = (name) => page.getByRole('listitem', { name });
  const apply = plan.getByRole('button', { name: 'Apply to sandbox' });

  const editor = editorOn(page, 'Manifests');
  await editor.root.click();
  await editor.paste('kind: [broken');
  await plan.getByRole('button', { name: 'Plan' }).dblclick({ delay: 50 });
  await expect(plan.getByRole('alert')).toContainText('pasted.yaml:1:');
  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(editor.root).toContainText('broken');
  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByRole('button', { name: 'Discard' }).click();

  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles([
      file('widget.json', widget(`${namespace}.test/v1`, namespace, { size: 1 })),
      file('settings.json', { ...settings, data: { taken: 'ours', kept: 'ours' } }, 'utf16le'),
      file('crd.json', widgetCrd(`${namespace}.test`)),
    ]);
  await expect(page.getByText('3 files')).toBeVisible();
  await plan.getByLabel('Bundle name').fill('shop');
  await plan.getByRole('button', { name: 'Plan again' }).click();
  await expect(row(/^Widget/)).toContainText('not checkable yet');
  await expect(apply).toBeDisabled();
  await row(/^Widget/)
    .getByRole('button')
    .click();
  await expect(editor.root).toContainText('"size"');
  await plan.getByRole('button', { name: '1 conflict' }).click();
  await expect(row(/^Widget/)).toBeHidden();
  await plan
    .getByRole('article', { name: 'data.taken' })
    .getByRole('button', { name: 'Take from Helm' })
    .click();
  await plan.getByRole('article', { name: 'data.kept' }).getByRole('button', { name: /^Keep/ }).click();
  await apply.click();
  await expect(plan).toContainText('2 created, 1 configured.');
  expect(
    JSON.parse(await kubectl(['-n', namespace, 'get', 'cm/settings', '-o', 'jsonpath={.data}'])),
  ).toEqual({ taken: 'ours', kept: 'theirs' });

  await page.getByRole('link', { name: 'Bundles' }).click();
  await expect(page.getByRole('article', { name: 'shop' })).toContainText('3 of 3 ready');
  await page.getByRole('button', { name: 'Delete…' }).click();
  await expect(row(/^ConfigMap/)).toContainText('apply-only');
  await page.getByRole('button', { name: 'Delete from sandbox' }).click();
  await expect(page.getByRole('dialog')).toContainText(/2 pruned/);
  await page.getByRole('button', { name: 'Close' }).click();
  await expect(page.getByRole('heading', { name: `No bundles in ${namespace}` })).toBeVisible();
});

test('a plan that ended early says so, and cannot be applied @slow', async ({ page, namespace }) => {
  await page.goto(`/c/sandbox/${namespace}/bundles`);
  await page.getByRole('link', { name: 'Apply manifests' }).click();
  await page.getByLabel('Files', { exact: true }).setInputFiles([file('a.json', configMap(namespace))]);
  const plan = page.getByRole('complementary', { name: 'Plan' });
  await page.getByText('More options').click();
  await page.getByLabel('Ready Nodes').fill('two');
  await plan.getByRole('button', { name: 'Plan' }).click();
  await expect(plan.getByRole('alert')).toContainText('Ready Nodes must be a number.');
  await page.getByLabel('Ready Nodes').clear();

  const obstacle = 'The members cannot be listed.';
  const body = `${JSON.stringify({ type: 'done', ok: false, message: obstacle, obstacle })}\n`;
  await page.route(/\/api\/.*\/bundle\/apply/, (route) =>
    route.fulfill({ body, contentType: 'application/x-ndjson' }),
  );
  await plan.getByRole('button', { name: 'Plan' }).click();
  await expect(plan.getByRole('alert')).toContainText(obstacle);
  await expect(plan.getByRole('button', { name: 'Apply to sandbox' })).toBeDisabled();
});
