import { homeUrl, listUrl, objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const heading = (page, name) => page.getByRole('heading', { name, exact: true });

test('the token works after a reload and in a second tab, and is asked for elsewhere', async ({
  page,
  browser,
}) => {
  await page.evaluate(() => localStorage.clear());
  await page.goto(process.env.KADASTRE_E2E_LINK);
  await page.waitForURL((url) => url.hash === '');
  await page.reload();
  await expect(page).toHaveTitle(/^Overview/);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await expect(heading(second, 'Overview')).toBeVisible();

  const stranger = await browser.newPage({ storageState: { cookies: [], origins: [] } });
  await stranger.goto(page.url());
  await expect(heading(stranger, 'Kadastre needs its token')).toBeVisible();
  await stranger.getByLabel('Link or token').fill('wrong');
  await stranger.keyboard.press('Enter');
  await expect(stranger.getByText('That is not the token of this Kadastre.')).toBeVisible();
  await stranger.getByLabel('Link or token').fill(process.env.KADASTRE_E2E_LINK);
  await stranger.keyboard.press('Enter');
  await expect(heading(stranger, 'Overview')).toBeVisible();
  expect(stranger.url()).toBe(page.url());
  await stranger.close();
});

test('the pickers, the palette and the page of kinds lead to any object @slow', async ({ page, cluster }) => {
  await page.goto(homeUrl(cluster.client.context, 'default'));
  await page.getByRole('button', { name: 'Namespace: default' }).click();
  await page.getByPlaceholder('Find a namespace').fill('shop');
  await expect(page.getByRole('option', { name: 'shop', selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page).toHaveTitle(/^Overview · shop/);

  await page.getByRole('link', { name: 'All kinds…' }).click();
  await page.getByLabel('Filter kinds').fill('netpol');
  await page.getByRole('link', { name: 'NetworkPolicies' }).click();
  await expect(heading(page, 'NetworkPolicies')).toBeVisible();

  for (const [search, option] of [
    ['cm', 'ConfigMaps'],
    ['deploy/che', 'checkout'],
  ]) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Go to' }).fill(search);
    await expect(page.getByRole('option', { name: option, selected: true })).toBeVisible();
    await page.keyboard.press('Enter');
    await expect(heading(page, option)).toBeVisible();
  }
  await expect(page.getByText(/^Ready \d+\/\d+$/)).toBeVisible();
});

test('an object page follows its object from absent to deleted', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const ref = { ...CONFIG_MAP, namespace, name: 'settings' };
  await page.goto(objectUrl(cluster.client.context, ref, 'events'));
  await expect(page.getByText('If it is created, it opens here.')).toBeVisible();

  const { metadata } = await cluster.apply('test', {
    ...CONFIG_MAP,
    metadata: { namespace, name: ref.name, finalizers: ['example.com/hold'] },
  });
  await expect(heading(page, 'No recent events')).toBeVisible();
  await cluster.apply('test', {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { namespace, name: 'one' },
    involvedObject: { ...ref, uid: metadata.uid },
    message: '<b>plain text</b>',
  });
  await expect(page.getByRole('cell', { name: '<b>plain text</b>' })).toBeVisible();

  await kubectl(['delete', 'cm', ref.name, '-n', namespace, '--wait=false']);
  await expect(page.getByText('This object is being deleted.')).toBeVisible();
  await kubectl(['patch', 'cm', ref.name, '-n', namespace, '-p', '{"metadata":{"finalizers":null}}']);
  await expect(page.getByText('This object was deleted.')).toBeVisible();
  await page.getByRole('link', { name: 'Manifest', exact: true }).click();
  await expect(page.locator('.view-lines')).toContainText('example.com/hold');
});

test('creates an object, refuses its name a second time, and deletes it @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const { context } = cluster.client;
  const names = () => kubectl(['get', 'cm', '-n', namespace, '-o', 'name']);
  const create = async () => {
    await page.getByRole('link', { name: 'Create', exact: true }).click();
    await page.getByRole('button', { name: `Create in ${context}` }).click();
  };
  await page.goto(listUrl(context, CONFIG_MAP, namespace));
  await create();
  await expect(heading(page, 'example')).toBeVisible();
  expect(await names()).toContain('configmap/example');

  await page.getByRole('link', { name: 'ConfigMaps' }).click();
  await create();
  await expect(page.getByRole('main').getByText(/^Line 4.*already exists/)).toBeVisible();

  await page.goto(objectUrl(context, { ...CONFIG_MAP, namespace, name: 'example' }));
  await page.getByRole('button', { name: 'Delete…' }).click();
  await expect(page.getByRole('dialog')).toContainText('No other object');
  await page.getByRole('button', { name: `Delete from ${context}` }).click();
  await expect(heading(page, 'ConfigMaps')).toBeVisible();
  expect(await names()).not.toContain('configmap/example');
});

test('a deletion says what goes with it, and that Flux will bring it back @slow', async ({
  page,
  cluster,
}) => {
  await page.goto(
    objectUrl(cluster.client.context, {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      namespace: 'shop',
      name: 'storefront',
    }),
  );
  await page.getByRole('button', { name: 'Delete…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/ReplicaSet × \d.*Pod × \d/);
  await expect(dialog).toContainText('It will be brought back.');
  await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeFocused();
});

test('the palette offers a kind that was installed a moment ago @slow', async ({ page, cluster }) => {
  await page.goto(listUrl(cluster.client.context, CONFIG_MAP, 'default'));
  await expect(heading(page, 'ConfigMaps')).toBeVisible();
  await cluster.installCrd({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'newcomers.palette.test' },
    spec: {
      group: 'palette.test',
      scope: 'Cluster',
      names: { kind: 'Newcomer', plural: 'newcomers' },
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
      ],
    },
  });
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill('newcomer');
  await expect(page.getByRole('option', { name: /Newcomers/ })).toBeVisible();
});
