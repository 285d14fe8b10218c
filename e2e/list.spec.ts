import { deployment } from '#test/objects.ts';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page, WebSocketRoute } from '@playwright/test';
import { listUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

/** The selector leaves out the ConfigMap that Kubernetes puts in every namespace. */
const ownConfigMaps = (namespace) => `${listUrl('sandbox', CONFIG_MAP, namespace)}?labels=tier`;
const names = (page: Page) => page.getByRole('rowheader');

function configMap(namespace, name, { keys = 0, tier = 'web' } = {}) {
  const data = Object.fromEntries(Array.from({ length: keys }, (_, index) => [`key-${index}`, '']));
  return { ...CONFIG_MAP, metadata: { namespace, name, labels: { tier } }, data };
}

test('a list follows the cluster, and its ages tick', async ({ page, cluster, kubectl, namespace }) => {
  await page.goto(ownConfigMaps(namespace));
  await expect(page.getByRole('heading', { name: `No ConfigMaps in ${namespace} match` })).toBeVisible();

  await cluster.apply('test', configMap(namespace, 'first'));
  await expect(page.getByRole('columnheader')).toHaveText(['Name', 'Data', 'Age', 'Owners']);
  const cells = page.getByRole('gridcell');
  await expect(cells).toHaveText(['0', /^\d+s$/, 'test']);
  await expect(cells.nth(1)).not.toHaveText(await cells.nth(1).innerText());

  await cluster.apply('test', configMap(namespace, 'first', { keys: 3 }));
  await expect(cells.first()).toHaveText('3');
  await kubectl(['delete', 'configmap', 'first', '-n', namespace]);
  await expect(names(page)).toHaveCount(0);
});

test('sorting and filtering live in the URL', async ({ page, cluster, namespace }) => {
  await cluster.apply('test', configMap(namespace, 'web-9', { keys: 10 }));
  await cluster.apply('test', configMap(namespace, 'web-10', { keys: 2 }));
  await cluster.apply('test', configMap(namespace, 'db', { keys: 5, tier: 'db' }));
  await page.goto(ownConfigMaps(namespace));
  await expect(names(page)).toHaveText(['db', 'web-9', 'web-10']);
  expect((await new AxeBuilder({ page }).include('main').analyze()).violations).toEqual([]);

  await page.getByRole('button', { name: 'Data' }).click();
  await expect(names(page)).toHaveText(['web-10', 'db', 'web-9']);
  await page.getByRole('button', { name: 'Data' }).click();
  await page.keyboard.type('/WEB');
  await expect(page).toHaveURL(/filter=WEB/);
  await page.reload();
  await expect(names(page)).toHaveText(['web-9', 'web-10']);
  await expect(page.getByRole('columnheader', { name: 'Data' })).toHaveAttribute('aria-sort', 'descending');

  const selector = page.getByLabel('Label selector');
  await selector.fill('tier in (');
  await selector.press('Enter');
  await expect(page.getByRole('heading', { name: 'This label selector is not valid' })).toBeVisible();
  await selector.fill('tier=db');
  await page.getByLabel('Filter', { exact: true }).clear();
  await expect(names(page)).toHaveText(['db']);
});

test('a long list draws few rows and works from the keyboard', async ({ page, cluster, namespace }) => {
  const longName = `z${'-long'.repeat(50)}`;
  const all = [...Array.from({ length: 149 }, (_, index) => `item-${index}`), longName];
  await Promise.all(all.map((name) => cluster.apply('test', configMap(namespace, name))));
  await page.goto(ownConfigMaps(namespace));
  const grid = page.getByRole('grid');
  await expect(grid).toHaveAttribute('aria-rowcount', '151');
  expect(await names(page).count()).toBeLessThan(60);

  const selected = page.locator('[role=row][data-cursor]');
  await page.keyboard.press('/');
  await page.keyboard.press('ArrowDown');
  await expect(selected).toContainText('item-0');
  await page.keyboard.press('End');
  await expect(selected).toContainText(longName);
  await expect(selected.getByRole('gridcell').last()).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('ArrowUp');
  await expect(selected.getByRole('link')).toHaveAttribute('href', /\/item-148$/);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'item-148', exact: true })).toBeVisible();

  const last = page.getByRole('rowheader', { name: longName });
  await page.goBack();
  await expect(last).toBeInViewport();
  await page.reload();
  await expect(last).toBeInViewport();
});

test('all namespaces add a column, and wide columns come on request @slow', async ({ page }) => {
  await page.goto(listUrl('sandbox', { apiVersion: 'v1', kind: 'Service' }));
  const headings = page.getByRole('columnheader');
  await expect(headings.nth(1)).toHaveText('Namespace');
  await expect(headings.nth(-2)).toHaveText('Age');
  await page.getByLabel('All columns').click();
  await expect(headings.nth(-2)).toHaveText('Selector');
});

test('rows stay, marked as stale, while the socket is down', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  let reachable = true;
  let socket: WebSocketRoute;
  await page.routeWebSocket(/\/socket$/, async (route) => {
    socket = route;
    if (reachable) route.connectToServer();
    else await route.close();
  });
  await cluster.apply('test', configMap(namespace, 'old'));
  await page.goto(ownConfigMaps(namespace));
  await expect(names(page)).toHaveText(['old']);

  reachable = false;
  await socket.close();
  const warning = page.getByText('These rows may be out of date.');
  await expect(warning).toBeVisible();
  await kubectl(['delete', 'configmap', 'old', '-n', namespace]);
  await cluster.apply('test', configMap(namespace, 'new'));
  await expect(names(page)).toHaveText(['old']);

  reachable = true;
  await expect(names(page)).toHaveText(['new']);
  await expect(warning).toBeHidden();
});

test('a list shows owners and pauses, and filters by either @slow', async ({ page, cluster, namespace }) => {
  await cluster.apply('helm', { ...deployment(namespace), metadata: { namespace, name: 'held' } });
  await cluster.apply('kustomize-controller', {
    ...deployment(namespace, undefined, { paused: false, replicas: 0 }),
    metadata: { namespace, name: 'running' },
  });
  await page.goto(listUrl(cluster.client.context, { apiVersion: 'apps/v1', kind: 'Deployment' }, namespace));
  const names = page.getByRole('rowheader').getByRole('link');
  await expect(page.getByRole('row', { name: /held/ })).toContainText(/Paused.*Helm/);

  await page.getByRole('checkbox', { name: 'Paused' }).click();
  await expect(names).toHaveText(['held']);
  await page.getByRole('checkbox', { name: 'Paused' }).click();
  await page.getByRole('combobox', { name: 'Owner' }).selectOption('kustomize-controller');
  await expect(names).toHaveText(['running']);
});
