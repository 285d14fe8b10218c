import { AxeBuilder } from '@axe-core/playwright';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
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

  await button(page, 'Remove data.debug').click();
  await expect(page.getByRole('dialog')).toContainText('data.debug');
  await button(page, 'Apply to sandbox').click();
  await button(page, 'Close').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('row', { name: 'data.debug' })).toBeHidden();

  for (const [verb, field] of [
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

test('a removal has the editor’s review: conflicts, the pause offer, undo and history', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const { commit } = await deployFromGit(cluster.client, namespace, [flags(namespace, { mode: 'git' })], {
    interval: '1h',
  });
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const stored = async () => JSON.parse(await run('get', 'cm/flags', '-o', 'json', '--show-managed-fields'));
  await run('patch', 'cm/flags', '-p', '{"data":{"mode":"fix"}}');
  const dialog = page.getByRole('dialog');
  await page.goto(pageUrl('sandbox', 'manual-changes', namespace));

  // Keeping the owner's value leaves nothing to review.
  await button(page, 'Remove data.mode').click();
  await dialog.getByRole('button', { name: /^Keep/ }).click();
  await expect(dialog).toBeHidden();

  await button(page, 'Remove data.mode').click();
  await expect(dialog).toContainText('Decide 1 conflict first');
  // Git sets the field meanwhile, so Flux would now put it back.
  await commit([flags(namespace, { mode: 'newer', debug: 'on' })]);
  await expect(dialog).toContainText('Changed while you were editing.');
  await button(page, 'Use mine').click();
  await expect(dialog.getByRole('heading', { name: 'Review 1 change' })).toBeVisible();
  await dialog.getByRole('button', { name: 'Take from Flux' }).click();
  expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);
  // A double click on a busy page: both clicks come before it is drawn again. A second write would hide Undo.
  const writes = [];
  page.on('request', (request) => request.postData()?.includes('"pause"') && writes.push(request.url()));
  await button(page, 'Pause Flux for this object, then apply').click({ trial: true });
  await button(page, 'Pause Flux for this object, then apply').evaluate((element) => {
    for (const detail of [1, 2]) element.dispatchEvent(new MouseEvent('click', { bubbles: true, detail }));
  });
  await expect(dialog).toContainText('Applied 1 change');
  expect(writes).toHaveLength(1);
  expect((await stored()).data).toEqual({ debug: 'on' });
  expect((await stored()).metadata.annotations['kustomize.toolkit.fluxcd.io/reconcile']).toBe('disabled');

  // The scan drops the row that opened the dialog, and the dialog stays.
  await expect(page.locator('tr', { hasText: 'data.mode' })).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect(dialog).toContainText('Goes back to Flux.');
  await expect(dialog).toContainText('Flux for this object is paused by sandbox-admin.');
  await button(page, 'Apply to sandbox').click();
  await button(page, 'Close').click();
  const { data, metadata } = await stored();
  expect(data).toEqual({ mode: 'newer', debug: 'on' });
  const owners = metadata.managedFields.filter(({ fieldsV1 }) => fieldsV1['f:data']?.['f:mode']);
  expect(owners.map(({ manager }) => manager)).toEqual(['kustomize-controller']);

  await entry(page, 'ConfigMaps').click();
  await page.getByRole('link', { name: 'flags' }).click();
  await page.getByRole('main').getByRole('link', { name: 'Timeline' }).click();
  await expect(button(page, 'Undo')).toHaveCount(2);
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

test('a removal that rests on an old survey offers to scan again @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  await deployFromGit(cluster.client, namespace, [flags(namespace, { mode: 'git' })]);
  await cluster.apply('kadastre-edit', flags(namespace, { debug: 'on' }));
  await page.goto(pageUrl('sandbox', 'manual-changes', namespace));
  await expect(button(page, 'Rescan')).toBeVisible();
  await kubectl(['-n', namespace, 'patch', 'cm/flags', '-p', '{"data":{"debug":null}}']);
  await button(page, 'Remove data.debug').click();
  await button(page, 'Scan again').click();
  await expect(entry(page, 'Manual changes')).toHaveText('Manual changes0');
});

test('a manual change shows its value, and no Remove that the cluster would refuse @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const app = deployment(namespace);
  const name = `deployment/${app.metadata.name}`;
  await deployFromGit(cluster.client, namespace, [app]);
  await kubectl(['-n', namespace, 'set', 'image', name, 'api=shop/api:2']);
  await kubectl(['-n', namespace, 'set', 'env', name, 'DEBUG=verbose']);
  await page.goto(pageUrl('sandbox', 'manual-changes', namespace));

  const image = page.getByRole('row', { name: 'containers[api].image' });
  await expect(image).toContainText(/shop\/api:2.*It cannot be removed/s);
  await expect(image.getByRole('button', { name: 'Remove' })).toHaveCount(0);
  const variable = page.getByRole('row', { name: 'env[DEBUG].value' });
  await expect(variable).toContainText('verbose');
  await expect(variable.getByRole('button', { name: 'Remove' })).toBeVisible();
  expect(await violations(page)).toEqual([]);
});
