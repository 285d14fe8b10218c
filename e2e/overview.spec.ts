import { AxeBuilder } from '@axe-core/playwright';
import { refOf } from '#core/object/identity.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import { homeUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const entry = (page, name) => page.getByRole('navigation', { name: 'Kinds' }).getByRole('link', { name });
const violations = async (page) => (await new AxeBuilder({ page }).analyze()).violations;

async function choose(page, search, option) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill(search);
  await expect(page.getByRole('option', { name: option, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
}

test('a problem shows in the Overview, the sidebar, its list and the Events, and its step leads to the cure', async ({
  page,
  cluster,
  namespace,
}) => {
  await page.goto(homeUrl('sandbox', namespace));
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await expect(attention).toContainText(`Nothing in ${namespace} needs attention.`);

  const api = { name: 'api', image: 'shop/api:1', envFrom: [{ configMapRef: { name: 'rates' } }] };
  const app = deployment(namespace, [api], { paused: false });
  await cluster.apply('test', app);
  await expect(attention.getByRole('listitem')).toContainText(new RegExp(`${app.metadata.name}.*rates`));
  await expect(entry(page, 'Overview')).toHaveText('Overview1');
  expect(await violations(page)).toEqual([]);

  await entry(page, 'Deployments').click();
  await page.getByLabel('Unhealthy (1)').click();
  await page.getByRole('grid').focus();
  await expect(page.getByRole('status').filter({ hasText: app.metadata.name })).toContainText('rates');

  await entry(page, 'Events').click();
  await page.getByLabel('Warnings only').click();
  await expect(page.getByLabel('Warnings only')).toBeChecked();
  await expect(page.getByRole('list', { name: 'Events' })).toContainText('configmap "rates" not found');
  await page.getByLabel('Filter').fill('!rates');
  await expect(page.getByText(`No warnings in ${namespace} match`)).toBeVisible();

  await entry(page, 'Overview').click();
  await attention.getByRole('link', { name: 'Create ConfigMap…' }).click();
  await page.getByRole('button', { name: /^Create in/ }).click();
  await expect(page.getByRole('heading', { name: 'rates' })).toBeVisible();
  await expect(entry(page, 'Overview')).toHaveText('Overview');
});

test('an application is not ready beside a problem of its member, though the member says that it is', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const app = deployment(namespace, undefined, { paused: false });
  await deployFromGit(cluster.client, namespace, [app], { interval: '1h' });
  await kubectl(['-n', namespace, 'rollout', 'status', `deploy/${app.metadata.name}`]);
  // The list's own next read then never comes.
  await page.addInitScript(() => {
    const start = window.setInterval.bind(window);
    window.setInterval = (run, ms) => (ms === 15_000 ? 0 : start(run, ms));
  });
  await page.goto(homeUrl('sandbox', namespace));
  const applications = page.getByRole('region', { name: 'Applications' });
  await expect(applications).toContainText('1 of 1 ready');

  // Ready again after an OOM kill, as a kubelet would report it.
  const pod = (await kubectl(['-n', namespace, 'get', 'pods', '-o', 'name'])).trim();
  const value = { terminated: { exitCode: 137, reason: 'OOMKilled', finishedAt: new Date().toISOString() } };
  const patch = JSON.stringify([{ op: 'add', path: '/status/containerStatuses/0/lastState', value }]);
  await kubectl(['-n', namespace, 'patch', pod, '--subresource=status', '--type=json', '-p', patch]);
  await expect(page.getByRole('region', { name: 'Needs attention' })).toContainText('Restarted');
  await expect(applications).toContainText('0 of 1 ready');
});

test('the palette finds an object elsewhere and pauses it, and the Overview shows the hotfix until it is resumed @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
  serveAnother,
}) => {
  const flags = configMap(namespace, { mode: 'git' });
  const { name } = refOf(flags);
  await deployFromGit(cluster.client, namespace, [flags], { interval: '1h' });
  const stored = async () => JSON.parse(await kubectl(['-n', namespace, 'get', `cm/${name}`, '-o', 'json']));
  const mark = async () => (await stored()).metadata.annotations?.['kustomize.toolkit.fluxcd.io/reconcile'];

  // A server of its own, which has listed no names before this one was made.
  await page.goto((await serveAnother({})) + homeUrl('sandbox', 'default'));
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  await choose(page, name, `${name} ConfigMap · ${namespace}`);
  await expect(page.getByRole('button', { name: 'Pause Flux for this object' })).toBeVisible();
  await choose(page, 'pause flux', 'Pause Flux for this object…');
  await page.getByRole('textbox', { name: 'Reason' }).fill('payments are down');
  expect(await mark()).toBeUndefined();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Pause/ })
    .click();
  await expect(page.getByRole('button', { name: 'Resume Flux for this object' })).toBeVisible();
  await choose(page, 'resume flux', 'Resume Flux for this object…');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  expect(await mark()).toBe('disabled');

  await kubectl(['-n', namespace, 'patch', `cm/${name}`, '-p', '{"data":{"mode":"fix"}}']);
  await entry(page, 'Overview').click();
  const open = page.getByRole('region', { name: 'Open hotfixes and pauses' });
  await expect(open.getByRole('listitem')).toContainText(
    /data\.mode.*fix.*sandbox-admin.*“payments are down”/,
  );
  await open.getByRole('button', { name: `Resume ${name}` }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(open).not.toContainText('payments are down');
  expect(await mark()).toBeUndefined();
});
