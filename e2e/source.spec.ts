import { deployFromRepository } from '#test/gitops.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const FILES = {
  'base/kustomization.yaml': 'resources: [settings.yaml]\n',
  'base/settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: blue
  mode: calm
  size: small
`,
  'apps/kustomization.yaml': 'resources: [../base]\npatches:\n  - path: size.yaml\n',
  'apps/size.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  size: large\n',
};

test('a connected source names each line, and drift is put back through the review', async ({
  page,
  cluster,
  kubectl,
  namespace,
  serveAnother,
}) => {
  const git = await deployFromRepository(cluster.client, namespace, FILES, { targetNamespace: namespace });
  const editor = editorOn(page);
  const patch = (data) =>
    kubectl(['-n', namespace, 'patch', 'configmap/settings', '--type=merge', '-p', JSON.stringify({ data })]);
  const data = async () =>
    JSON.parse(await kubectl(['-n', namespace, 'get', 'configmap/settings', '-o', 'json'])).data;
  try {
    await serveAnother({});
    await editor.open({ apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' });
    const source = page.getByRole('region', { name: 'Source' });
    await expect(source).toContainText(git.repository.url);
    await expect(page.getByRole('radio', { name: 'Source' })).toBeHidden();

    await source.getByRole('button', { name: 'Use my clone…' }).click();
    await page.getByRole('dialog').getByRole('textbox').fill(git.repository.folder);
    await page.keyboard.press('Enter');
    await expect(source).toContainText(git.repository.first.slice(0, 7));
    await expect(page.getByRole('link', { name: 'Matches Git' })).toBeVisible();

    await page.getByRole('radio', { name: 'Source' }).click();
    await editor.expectOwner('size: large', expect.stringMatching(/^apps\/size.yaml:6 · /));
    await editor.expectOwner('colour: blue', expect.stringMatching(/^base\/settings.yaml:6 · /));
    await (await editor.gutterAt('size: large')).click();
    const file = page.getByRole('dialog', { name: 'apps/size.yaml:6' });
    await expect(editorOn(page, 'Source file').line('size: large')).toBeVisible();
    await expect(file).toContainText('Add the files · Test Author');
    await expect(file.getByRole('link')).toHaveAttribute(
      'href',
      new RegExp(`${git.repository.first}/apps/size.yaml#L6$`),
    );
    await file.getByRole('button', { name: 'Close' }).click();

    await patch({ size: 'huge', mode: null, debug: 'all' });
    await editor.expectOwner('size: huge', 'Git has large · apps/size.yaml:6');
    await editor.expectOwner('debug: all', 'not in Git');
    await editor.expectOwner(/^data:/, 'Git also has data.mode');

    await page.getByRole('link', { name: '3 fields differ from Git' }).click();
    await expect(page.getByRole('article', { name: 'data.size' })).toContainText('apps/size.yaml:6');
    await expect(page.getByRole('button', { name: 'Commit this fix…' })).toBeVisible();
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    for (const name of ['data.size', 'data.debug']) await page.getByRole('checkbox', { name }).uncheck();
    await page.getByRole('button', { name: 'Bring 1 across…' }).click();
    const review = page.getByRole('dialog');
    await review.getByRole('button', { name: /^Apply (to |without pausing)/ }).click();
    await expect(review).toContainText('Applied 1 change');
    expect(await data()).toEqual({ colour: 'blue', mode: 'calm', size: 'huge', debug: 'all' });
    await review.getByRole('button', { name: 'Close' }).click();
    await expect(page.getByRole('heading', { name: '2 fields differ from Git' })).toBeVisible();
  } finally {
    git.stop();
  }
});

test('the sandbox’s own repository is read from the start', async ({ page }) => {
  const editor = editorOn(page);
  await editor.open({ apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' });
  await page.getByRole('radio', { name: 'Source' }).click();
  await editor.expectOwner('image:', expect.stringMatching(/kustomization.yaml:\d+/));
  await (await editor.gutterAt('image:')).hover();
  await expect(page.getByRole('tooltip')).toContainText('Commit');
});
