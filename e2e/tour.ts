import { readFile, writeFile } from 'node:fs/promises';
import { refOf } from '#core/object/identity.ts';
import { CORE_VERSION } from '#sandbox/samples/cluster-api-machine.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import * as links from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { expect } from './fixtures.ts';
import { PHONE, test } from './tour-fixtures.ts';

const DEPLOYMENTS = { apiVersion: 'apps/v1', kind: 'Deployment' };
const LONG_NAME = 'payments-reconciliation-'.repeat(9).slice(0, 200);
const LONG_CONTEXT = 'arn:aws:eks:eu-west-1:123456789012:cluster/prod-eu';

const inShop = (name) => ({ ...DEPLOYMENTS, namespace: 'shop', name });
const open = (page, ref, tab?) => page.goto(links.objectUrl('sandbox', ref, tab));
const follow = (page, name) => page.getByRole('link', { name }).first().click();
const press = (page, name) => page.getByRole('button', { name }).first().click();
const escape = (page) => page.keyboard.press('Escape');

test.describe.configure({ timeout: 600_000 });

test.describe(() => {
  test.use({ guided: true });

  test('the first visit', async ({ page, look }) => {
    await look('guide', 'Who writes where');
    await page.keyboard.press('?');
    await look('shortcuts', 'In the editor');
    await escape(page);
    await page.keyboard.press('ControlOrMeta+k');
    await look('palette', page.getByRole('option'));
    await escape(page);
    await press(page, /^Namespace:/);
    await look('namespaces', page.getByRole('option', { name: 'shop' }));
  });
});

test('the survey and the lists', async ({ page, look }) => {
  await page.goto(links.homeUrl('sandbox', 'shop'));
  await look('overview', page.getByRole('link', { name: /^Flux: / }));
  await look('writers', page.getByRole('table', { name: 'Who writes where' }), { scroll: true });
  await follow(page, 'Timeline');
  await look('namespace-timeline', page.getByRole('list', { name: 'Changes' }));
  await follow(page, 'Overview');
  await follow(page, 'Handover');
  await look('handover', 'What this report may miss');
  await follow(page, 'Manual changes');
  await look('manual-changes', 'Commit this fix…');
  await page.getByRole('button', { name: 'Commit this fix…' }).first().click();
  await look('commit', 'Proven.');
  await escape(page);
  await follow(page, 'Events');
  await look('namespace-events', page.getByRole('list', { name: 'Events' }));
  await follow(page, 'Applications');
  await look('applications', page.getByRole('list', { name: 'Applications' }));
  await follow(page.getByRole('list', { name: 'Applications' }), /./);
  await look('members', page.getByRole('list', { name: 'Members' }));
  await follow(page, 'Repositories');
  await look('repositories', page.getByRole('rowheader'));
  await press(page, 'Connect a repository…');
  await look('connect', page.getByRole('dialog'));
  await escape(page);
  await follow(page, 'All kinds…');
  await look('kinds', 'NetworkPolicies');
  await page.goto(links.listUrl('sandbox', { apiVersion: 'v1', kind: 'Pod' }));
  await page.getByRole('grid').press('Shift+ArrowDown');
  await look('list', page.getByRole('row', { selected: true }));
  await page.setViewportSize(PHONE);
  await press(page, 'Menu');
  await look('drawer', page.getByRole('dialog'));
});

test('an object and its edit', async ({ page, editor, look }) => {
  await editor.open(inShop('checkout'));
  await look('manifest', 'Reconciled by');
  await page.getByRole('radio', { name: 'Source' }).click();
  await look('source', editor.root.locator('[data-run*=".yaml:"]'));
  await page.getByRole('radio', { name: 'Owners' }).click();
  await editor.replace('checkout:2.4.0', 'checkout:2.4.1');
  await look('review', 'Will be reverted');
  await page.setViewportSize(PHONE);
  await press(editor.review, 'Review');
  await look('review-unfolded', 'Will be reverted');
  await press(page, 'Diff');
  await look('diff', page.getByRole('dialog').getByText('2.4.1'));
  await press(page, 'Close');
  await follow(page.getByRole('main'), 'Summary');
  await look('summary', 'Recent events');
  await follow(page.getByRole('main'), 'Events');
  await look('events-in-review', page.getByRole('cell', { name: 'deployment-controller' }));
  await follow(page.getByRole('main'), 'Timeline');
  await look('timeline', page.getByRole('list', { name: 'Changes' }));
});

test('the tabs and dialogs of an object', async ({ page, look }) => {
  await open(page, inShop('checkout'), 'owners');
  await look('owners', page.getByRole('treeitem'));
  await page
    .getByRole('treeitem', { name: /^replicas/ })
    .getByRole('button')
    .click();
  await look('repair', page.getByRole('dialog'));
  await escape(page);
  await follow(page.getByRole('main'), 'Events');
  await look('events', 'Last seen');
  await follow(page.getByRole('main'), 'Logs');
  await look('logs', page.getByRole('log').getByText('INFO'));
  await follow(page.getByRole('main'), 'Related');
  await look('related', page.getByRole('link', { name: /^Pod / }));
  await press(page, 'Delete…');
  await look('delete', 'It will be brought back.');
});

test('a problem and the actions that mend it', async ({ page, cluster, kubectl, namespace, look }) => {
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const app = deployment(namespace, undefined, { paused: false, replicas: 1 });
  const named = `deploy/${app.metadata.name}`;
  const dialog = page.getByRole('dialog');
  await deployFromGit(cluster.client, namespace, [app]);
  await run('rollout', 'status', named);
  await run('set', 'image', named, 'api=shop/api:broken');
  await page.goto(links.homeUrl('sandbox', namespace));
  await look('problem', page.getByRole('link', { name: 'Roll back…' }));
  await follow(page, 'Roll back…');
  await look('rollback', page.getByRole('button', { name: 'Review revision 1…' }));
  await press(page, 'Review revision 1…');
  await look('review-dialog', 'Nothing is written yet.');
  await press(dialog, /^Take from/);
  await press(dialog, /^Apply to/);
  await look('written', 'Rolled out.');
  await press(dialog, 'Close');
  for (const action of ['Scale', 'Set image']) {
    await press(page, 'Actions');
    await page.getByRole('menuitem', { name: action }).click();
    await look(action.toLowerCase().replace(' ', '-'), dialog.locator('input'));
    await escape(page);
  }

  await follow(page, 'Deployments');
  await expect(page.getByRole('grid').getByRole('rowheader')).toBeVisible();
  await page.getByRole('grid').press('ControlOrMeta+a');
  await press(page, /^Change$/);
  await page.getByRole('menuitem', { name: 'Scale' }).click();
  await page.getByLabel('Replicas of each').fill('2');
  await press(dialog, 'Review…');
  await look('bulk-review', 'Will be reverted');
  await escape(page);

  await follow(page, /^Paused/);
  await press(page, 'Freeze…');
  await dialog.getByLabel('Reason').fill('Payments are down');
  await look('freeze', dialog.getByText('apps'));
  await press(dialog, /^Freeze$/);
  await look('frozen', 'froze it');
  await press(page, 'Thaw…');
  await look('thaw', 'This resumes');
});

test('a Secret and a reverted fix', async ({ page, cluster, namespace, editor, look }) => {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'keys' } };
  await editor.open(refOf(await cluster.apply('helm', { ...secret, stringData: { token: 'sample' } })));
  await look('secret', page.getByRole('button', { name: 'Reveal token' }));

  const flags = configMap(namespace, { mode: 'git' }, { name: 'flags' });
  const git = await deployFromGit(cluster.client, namespace, [flags]);
  await editor.open(refOf(flags));
  await editor.replace('mode: git', 'mode: hotfix');
  await press(editor.review, 'Take from Flux');
  await editor.apply();
  await git.reconcile();
  await look('reverted', 'Your fix was reverted.');
});

test('a comparison', async ({ page, cluster, namespace, look }) => {
  const containers = [{ name: 'api', image: 'shop/checkout:next' }];
  const namesake = { ...deployment(namespace, containers), metadata: { namespace, name: 'checkout' } };
  await cluster.apply('test', namesake);
  await page.goto(
    links.compareUrl('sandbox', inShop('checkout'), { with: 'namesake', otherNamespace: namespace }),
  );
  await look('compare', `differ from ${namespace}`);
});

test('what is stuck', async ({ page, look }) => {
  await open(page, inShop('settlement'), 'scheduling');
  await look('scheduling', 'none of 3 Nodes');
  await open(page, { apiVersion: 'v1', kind: 'Node', name: 'simulated-payments-1' }, 'taints');
  await look('taints', 'NoSchedule');
  await open(
    page,
    { apiVersion: CORE_VERSION, kind: 'Cluster', namespace: 'fleet', name: 'edge' },
    'bootstrap',
  );
  await look('bootstrap-cluster', '5 of 7 stuck');
  await follow(page, 'edge-legacy-0');
  await look('bootstrap-machine', 'Stuck at step');
  await follow(page, 'Open the CRD');
  await look('bootstrap-provider', 'core-access');
});

test('a long name, twelve managers and a long context', async ({
  page,
  cluster,
  namespace,
  serveAnother,
  editor,
  look,
}, testInfo) => {
  const app = { ...deployment(namespace), metadata: { namespace, name: LONG_NAME } };
  await deployFromGit(cluster.client, namespace, [app]);
  for (let team = 1; team <= 11; team++) {
    const metadata = { ...app.metadata, labels: { shared: 'yes', [`team-${team}`]: 'yes' } };
    const manager = `team-${team}.${'platform-engineering.'.repeat(team % 4)}example`;
    await cluster.apply(manager, { ...DEPLOYMENTS, metadata });
  }
  const config = JSON.parse(await readFile(process.env.KADASTRE_E2E_KUBECONFIG, 'utf8'));
  config.contexts[0].name = config['current-context'] = LONG_CONTEXT;
  const kubeconfig = testInfo.outputPath('kubeconfig');
  await writeFile(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  await serveAnother({ kubeconfig, config: `contexts: { "${LONG_CONTEXT}": { protected: true } }` });

  await editor.open(refOf(app));
  await editor.addLineAfter('team-1:', '    hotfix: "yes"');
  await look('long-manifest', 'Will stay');
  await page.setViewportSize({ width: 1024, height: 720 });
  const name = page.getByRole('banner').getByText(LONG_CONTEXT);
  expect
    .soft(await name.evaluate((span) => span.scrollWidth - span.clientWidth), 'cut off the context')
    .toBe(0);
  expect.soft((await editor.root.boundingBox()).height, 'the room left to the editor').toBeGreaterThan(250);
  await press(page, /^Discard/);
  await follow(page, 'Owners');
  await look('long-owners', page.getByRole('treeitem'));
  await press(page, 'Delete…');
  await look('long-delete', 'It will be brought back.');
  await escape(page);
  await follow(page, 'Deployments');
  await look('long-list', page.getByRole('grid').getByRole('rowheader'));
  await follow(page, 'Overview');
  await look('long-overview', page.getByRole('link', { name: /^Flux: / }));
});

test('a pause, from its start to overdue and undone', async ({ page, cluster, kubectl, namespace, look }) => {
  const flags = configMap(namespace, { mode: 'git' }, { name: 'flags' });
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  await deployFromGit(cluster.client, namespace, [flags]);
  await open(page, refOf(flags));
  await press(page, 'More ways to pause');
  await look('pause-menu', page.getByRole('menuitem'));
  await page.getByRole('menuitem', { name: 'Pause with a reason' }).click();
  await page.getByLabel('Duration').selectOption('for 1 h');
  await page.getByRole('textbox', { name: 'Reason' }).fill('Payments are down');
  await look('pause-dialog', 'reverted unattended');
  await page.getByRole('textbox', { name: 'Reason' }).press('Enter');
  await look('pause', 'Resumes in');

  await run('patch', 'cm/flags', '-p', '{"data":{"mode":"hotfix"}}');
  await press(page, 'Resume Flux for this object');
  await look('resume', page.getByRole('list', { name: 'Will be reverted' }));
  await escape(page);
  // The page's clock alone moves on, as the server would end a pause that is due.
  await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
  await look('pause-overdue', 'Overdue by');
  await run('annotate', 'cm/flags', 'kustomize.toolkit.fluxcd.io/reconcile-');
  await look('pause-undone', 'Undone');
  await run('patch', 'ks/apps', '--type=merge', '-p', '{"spec":{"suspend":true}}');
  await follow(page, /^Paused/);
  await look('paused', page.getByRole('button', { name: 'Resume apps' }));
  await expect(page.getByRole('row', { name: /^flags/ })).toContainText('Someone undid this pause.');
});

test('new objects and bundles', async ({ page, cluster, namespace, look }) => {
  await page.goto(links.createUrl('sandbox', DEPLOYMENTS, namespace));
  await look('create', page.locator('.view-line').filter({ hasText: 'kind' }));

  const settings = configMap(namespace, { mode: 'theirs' });
  await cluster.apply('helm', settings);
  await follow(page, 'Apply manifests');
  const editor = editorOn(page, 'Manifests');
  await look('apply', editor.root);
  await editor.root.click();
  const objects = [{ ...settings, data: { mode: 'ours' } }, configMap(namespace, {}, { name: LONG_NAME })];
  await editor.paste(objects.map((object) => JSON.stringify(object, null, 2)).join('\n---\n'));
  await page.getByLabel('Bundle name').fill('shop');
  await press(page, /^Plan/);
  await page.setViewportSize(PHONE);
  await page.getByRole('button', { name: 'Plan', exact: true, expanded: false }).click();
  await look('plan', 'Take from Helm');
  await press(page, 'Take from Helm');
  await press(page, 'Apply to sandbox');
  await expect(page.getByText(/1 created.*\.$/)).toBeVisible();
  await follow(page, 'Bundles');
  await look('bundles', '2 of 2 ready');
});

test('dead ends', async ({ page, cluster, namespace, serveAnother, look }) => {
  await page.goto('/nowhere');
  await look('no-page', 'There is no page at this address');
  await open(page, inShop(LONG_NAME));
  await look('not-found', 'It may have been deleted.');
  await page.goto(links.listUrl('sandbox', DEPLOYMENTS, namespace));
  await look('empty', 'New ones will appear here');

  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] }];
  const origin = await serveAnother(await cluster.userWith(rules, namespace));
  let socket;
  await page.routeWebSocket(/\/socket$/, (route) => {
    if (socket) return route.close();
    socket = route;
    return route.connectToServer();
  });
  await page.goto(origin + links.listUrl('sandbox', DEPLOYMENTS, namespace));
  await look('forbidden', 'You do not have access');
  await follow(page, 'ConfigMaps');
  await expect(page.getByRole('rowheader').first()).toBeVisible();
  await socket.close();
  await look('offline', 'These rows may be out of date.');
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await look('token', 'Kadastre needs its token');
});
