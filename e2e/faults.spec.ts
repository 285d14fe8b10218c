import { readFile, writeFile } from 'node:fs/promises';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { listUrl, objectUrl, pageUrl } from '#web/api/links.ts';
import { SETTINGS, test as base } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const CONFIG_MAPS = { apiVersion: 'v1', kind: 'ConfigMap' };
const STALE = 'This may be out of date.';

const readKubeconfig = async () => JSON.parse(await readFile(process.env.KADASTRE_E2E_KUBECONFIG, 'utf8'));

const test = base.extend({
  faults: async ({ expectedErrors }, provide) => {
    expectedErrors.push(/status of 502/);
    const { clusters, users } = await readKubeconfig();
    const { server, 'certificate-authority-data': authority } = clusters[0].cluster;
    const faults = await startFaultProxy({ server, certificateAuthority: atob(authority), ...users[0].user });
    await provide(faults);
    await faults.close();
  },
});

test('a draft outlasts an outage, which is shown, and ends unasked', async ({
  page,
  editor,
  subject,
  faults,
  serveAnother,
}) => {
  await serveAnother({ kubeconfig: faults.kubeconfig });
  await editor.open(await subject.apply('helm', SETTINGS));
  // One watch follows the object, one records it, and one follows its row, for the badge.
  await expect.poll(() => faults.countOpen({ path: /configmaps.*watch=true/ })).toBe(3);
  const restore = faults.inject({}, 'cut');
  faults.cutOpen();
  await expect(page.getByText(STALE)).toBeVisible();
  await expect(page.getByRole('banner').getByText('Not live')).toBeVisible();
  await editor.addLineAfter('size: small', '  extra: typed');
  await expect(editor.review).toContainText('Not checked.');

  restore();
  await expect(page.getByText(STALE)).toBeHidden();
  await expect(editor.applyButton).toBeEnabled();

  // The write lands, and then nothing more gets through.
  faults.inject(WRITE, 'hold-reply', 1);
  faults.silenceOpen();
  await editor.applyButton.click();
  await expect.poll(faults.countHeld).toBe(1);
  const restoreAgain = faults.inject({}, 'cut');
  faults.cutOpen();
  await expect(editor.review).toContainText('The write was not confirmed.');
  await expect(editor.review).not.toContainText('Nothing');
  restoreAgain();
  await expect(page.getByText('the object has your change').first()).toBeVisible();
  await expect(editor.review).toBeHidden();
  await expect(page.getByText('Not live')).toBeHidden();
  await expect(editor.line('extra: typed')).toBeVisible();
  expect((await subject.data()).extra).toBe('typed');
});

test('a change arrives without another read @slow', async ({ page, editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  const reads = [];
  page.on('request', (request) => request.url().includes('/object?') && reads.push(request));
  await subject.apply('helm', { data: { colour: 'green' } });
  await expect(editor.line('colour: green')).toBeVisible();
  expect(reads).toEqual([]);
});

test('a resume that broke off is shown, and one click finishes it @slow', async ({
  page,
  editor,
  cluster,
  namespace,
  faults,
  serveAnother,
}) => {
  const { ref } = await deployFromGit(cluster.client, namespace, [configMap(namespace)], { suspend: false });
  await serveAnother({ kubeconfig: faults.kubeconfig });
  await editor.open(ref);
  await page.getByRole('button', { name: 'Pause this Kustomization' }).click();
  const resume = page.getByRole('button', { name: 'Resume this Kustomization' });
  await expect(resume).toBeVisible();
  let writes = 0;
  const restore = faults.inject({ ...WRITE, when: () => ++writes > 1 }, 'cut');
  await resume.click();
  await expect(page.getByText('The resume is half done').first()).toBeVisible();
  const finish = page.getByRole('button', { name: 'Finish resuming this Kustomization' });
  await expect(finish).toBeVisible();

  restore();
  await finish.click();
  await expect(page.getByRole('button', { name: 'Pause this Kustomization' })).toBeVisible();
  await editor.expectOwner('suspend: false', expect.stringContaining('test'));
});

test('one RoleBinding is enough to work, and forbidden never looks empty @slow', async ({
  page,
  editor,
  subject,
  cluster,
  namespace,
  serveAnother,
}) => {
  await subject.apply('helm', SETTINGS);
  const rule = { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch', 'patch'] };
  const origin = await serveAnother(await cluster.userWith([rule], namespace));
  await page.getByRole('link', { name: 'Secrets' }).click();
  await expect(page.getByRole('heading', { name: 'You do not have access' })).toBeVisible();
  await page.getByRole('button', { name: `Namespace: ${namespace}` }).click();
  await expect(page.getByText('You may not list namespaces.')).toBeVisible();

  await page.goto(origin + listUrl('sandbox', CONFIG_MAPS, namespace));
  await page.getByRole('link', { name: 'subject' }).click();
  await editor.addLineAfter('size: small', '  extra: typed');
  await editor.apply();
  expect((await subject.data()).extra).toBe('typed');
});

test('an object stays current for a user who may only get it @slow', async ({
  page,
  editor,
  subject,
  cluster,
  namespace,
  serveAnother,
}) => {
  const ref = await subject.apply('helm', SETTINGS);
  await serveAnother(
    await cluster.userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }], namespace),
  );
  await editor.open(ref);
  await subject.apply('helm', { data: { colour: 'green' } });
  await expect(editor.line('colour: green')).toBeVisible();
  await expect(page.getByText(STALE)).toBeHidden();
});

test('a broken API group is named, and the rest works @slow', async ({ page, kubectl }) => {
  const service = { namespace: 'default', name: 'absent' };
  const spec = { group: 'broken.test', version: 'v1', service, groupPriorityMinimum: 1, versionPriority: 1 };
  const manifest = JSON.stringify({
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: 'v1.broken.test' },
    spec,
  });
  await kubectl(['create', '-f', '-'], manifest);
  try {
    await expect(async () => {
      await page.goto(pageUrl('sandbox', 'kinds'));
      await expect(page.getByText('broken.test/v1')).toBeVisible({ timeout: 3000 });
    }).toPass();
    await expect(page.getByRole('main').getByText('ConfigMap').first()).toBeVisible();
    await page.goto(listUrl('sandbox', { apiVersion: 'broken.test/v1', kind: 'Gadget' }));
    await expect(page.getByRole('heading', { name: 'Gadget is unavailable' })).toBeVisible();
  } finally {
    await kubectl(['delete', '-f', '-'], manifest);
  }
});

test('ten tabs stay live beside a context that hangs and one that is broken @slow', async ({
  page,
  subject,
  namespace,
  faults,
  serveAnother,
}, testInfo) => {
  const config = await readKubeconfig();
  const hanging = JSON.parse(await readFile(faults.kubeconfig, 'utf8')).clusters[0];
  config.clusters.push({ ...hanging, name: 'hangs' });
  for (const name of ['hangs', 'broken'])
    config.contexts.push({ name, context: { cluster: name, user: 'sandbox' } });
  const kubeconfig = testInfo.outputPath('kubeconfig');
  await writeFile(kubeconfig, JSON.stringify(config));
  faults.inject({}, 'hang');
  const ref = await subject.apply('helm', SETTINGS);
  const origin = await serveAnother({ kubeconfig });

  await page.goto(origin + listUrl('broken', CONFIG_MAPS, namespace));
  await expect(page.getByRole('alert')).toContainText('"broken"');
  await page.goto(origin + objectUrl('hangs', ref));
  await expect(page.getByText('did not answer in time').first()).toBeVisible();
  const tabs = [];
  for (let count = 0; count < 10; count++) {
    tabs.push(await page.context().newPage());
    await tabs[count].goto(origin + listUrl('sandbox', CONFIG_MAPS, namespace));
  }
  await subject.run('create', 'configmap', 'news');
  for (const tab of tabs) await expect(tab.getByRole('link', { name: 'news' })).toBeVisible();
  await Promise.all(tabs.map((tab) => tab.close()));
});
