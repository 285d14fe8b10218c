import { AxeBuilder } from '@axe-core/playwright';
import { deployFromGit } from '#test/gitops.ts';
import { homeUrl, pageUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const entry = (page, name) => page.getByRole('navigation').getByRole('link', { name });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const violations = async (page) => (await new AxeBuilder({ page }).include('main').analyze()).violations;

/** The query of each scan that the page starts from now on. */
function scansOf(page) {
  const scans = [];
  page.on('request', (request) => {
    const { pathname, searchParams } = new URL(request.url());
    if (pathname.endsWith('/survey')) scans.push(Object.fromEntries(searchParams));
  });
  return scans;
}

const flags = (namespace, data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name: 'flags' },
  data,
});

test('manual changes are copied, removed, released and handed over', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const { commit } = await deployFromGit(cluster.client, namespace, [flags(namespace, { mode: 'git' })]);
  await cluster.apply('kadastre-edit', flags(namespace, { debug: 'on', limit: '5', region: 'eu' }));
  await commit([flags(namespace, { mode: 'next', region: 'eu' })]);

  await page.goto(pageUrl('sandbox', 'manual-changes', namespace));
  await expect(entry(page, 'Manual changes')).toHaveText('Manual changes1');
  await expect(page.getByRole('row', { name: 'data.debug' })).toContainText(
    /Kadastre · just now.*May not last/,
  );
  expect(await violations(page)).toEqual([]);
  await button(page, 'Copy as a patch').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/limit: ["']5["']/);

  for (const [verb, field] of [
    ['Remove', 'data.debug'],
    ['Release', 'data.region'],
    ['Hand over', 'data.limit'],
  ]) {
    await button(page, `${verb} ${field}`).click();
    await expect(page.getByRole('dialog')).toContainText(field);
    await page.getByRole('dialog').getByRole('button', { name: verb }).click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(page.getByRole('row', { name: field })).toBeHidden();
  }
  await expect(entry(page, 'Manual changes')).toHaveText('Manual changes0');
  const { data } = JSON.parse(await kubectl(['get', 'cm/flags', '-n', namespace, '-o', 'json']));
  expect(data).toEqual({ mode: 'next', limit: '5', region: 'eu' });
});

test('the cluster is scanned once, on request, and a resume rescans only its namespace @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  await deployFromGit(cluster.client, namespace, [flags(namespace, { mode: 'git' })]);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  await run('patch', 'kustomization/apps', '--type=merge', '-p', '{"spec":{"suspend":true}}');
  await page.goto(homeUrl('sandbox'));
  const scans = scansOf(page);
  await expect(entry(page, 'Paused')).toHaveText('Paused');
  await button(page, 'Scan the whole cluster').click();
  await expect(entry(page, 'Paused')).toHaveText(/\d$/);
  const pauses = Number((await entry(page, 'Paused').textContent()).replace('Paused', ''));

  // Other tests leave their namespaces behind.
  const more = page.getByRole('button', { name: 'Show more namespaces' });
  while (await more.isVisible()) await more.click();
  await page.getByRole('link', { name: new RegExp(`^Flux: . objects? in ${namespace}`) }).click();
  expect(await violations(page)).toEqual([]);
  await page.getByRole('link', { name: 'Flux: 1 object of kind ConfigMap' }).click();
  await expect(page).toHaveURL(new RegExp(`/${namespace}/ConfigMap.v1\\?owner=kustomize-controller$`));
  await expect(page.getByRole('link', { name: 'flags' })).toBeVisible();

  await page.goBack();
  await entry(page, 'Paused').click();
  const row = page.getByRole('row', { name: namespace });
  await expect(row).toContainText('kubectl patch');
  await row.getByRole('button', { name: 'Resume apps' }).click();
  await expect(entry(page, 'Paused')).toHaveText(`Paused${pauses - 1}`);
  await expect(row).toBeHidden();
  expect(await run('get', 'kustomization/apps', '-o', 'jsonpath={.spec.suspend}')).not.toBe('true');
  expect(scans).toEqual([{ secrets: 'false' }, { namespace, secrets: 'false' }]);
});

test('a scan can be cancelled, and a write elsewhere in the tab withdraws its counts @slow', async ({
  page,
  cluster,
  namespace,
}) => {
  await deployFromGit(cluster.client, namespace, [flags(namespace, { mode: 'git' })]);
  await page.route('**/survey?*', () => {});
  await page.goto(pageUrl('sandbox', 'paused', namespace));
  await button(page, 'Cancel').click();
  await expect(page.getByText('The scan was cancelled.')).toBeVisible();
  await expect(page.getByText('No pauses in what was read')).toBeVisible();
  await expect(entry(page, 'Paused')).toHaveText('Paused');

  await page.unrouteAll();
  const scans = scansOf(page);
  await page.getByLabel('Include Secrets').check();
  await expect(entry(page, 'Paused')).toHaveText('Paused0');
  await entry(page, 'ConfigMaps').click();
  await page.getByRole('link', { name: 'flags' }).click();
  await button(page, 'Pause Flux for this object').click();
  await expect(button(page, 'Resume Flux for this object')).toBeVisible();
  await expect(entry(page, 'Paused')).toHaveText('Paused');
  expect(scans).toEqual([{ namespace, secrets: 'true' }]);

  await entry(page, 'Overview').click();
  await expect(entry(page, 'Paused')).toHaveText('Paused1');
});
