import { AxeBuilder } from '@axe-core/playwright';
import { refOf } from '#core/object/identity.ts';
import { hasControllers } from '#test/binaries.ts';
import { configMap, deployment } from '#test/objects.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const MAINTENANCE = { key: 'maintenance', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 600 };

function forPayments(namespace) {
  const object = deployment(namespace, undefined, { paused: false });
  Object.assign(object.spec.template.spec, {
    nodeSelector: { pool: 'payments' },
    tolerations: [MAINTENANCE],
  });
  return object;
}

const tab = (page, name) =>
  page.getByRole('navigation', { name: 'Views of the object' }).getByRole('link', { name });

test('a Pending Pod gets onto a tainted Node', async ({ page, cluster, kubectl, namespace }) => {
  test.skip(!hasControllers, 'This sandbox has no scheduler.');
  const object = await cluster.apply('helm', forPayments(namespace));
  const editor = editorOn(page);
  await editor.open(refOf(object));
  await editor.addLineAfter(`namespace: ${namespace}`, '  # typed first');
  await tab(page, 'Scheduling').click();
  const nodes = page.getByRole('region', { name: 'Nodes' });
  await expect(nodes).toContainText('none of 3 Nodes');

  await nodes.getByRole('button', { name: 'Tolerate this: pool=payments:NoSchedule' }).click();
  await expect(nodes.getByRole('row', { name: /simulated-payments-1/ })).toContainText('Schedulable');
  await expect(nodes).toBeFocused();
  await expect(page.getByText('saving takes every entry from Helm')).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await editor
    .card('tolerations')
    .getByRole('button', { name: /tolerations/ })
    .click();
  await expect(editor.line('value: payments')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Home');
  await expect(editor.line('# typed first')).toBeVisible();
  await editor.card('tolerations').getByRole('button', { name: /^Take/ }).click();
  await editor.apply();

  const pods = async () => JSON.parse(await kubectl(['get', 'pods', '-n', namespace, '-o', 'json'])).items;
  await expect
    .poll(async () => (await pods()).map(({ spec }) => spec.nodeName))
    .toContain('simulated-payments-1');
  expect((await pods()).find(({ spec }) => spec.nodeName).spec.tolerations).toContainEqual(MAINTENANCE);
});

test('the form refuses a bad toleration, and a Pod cannot lose one @slow', async ({
  page,
  cluster,
  namespace,
}) => {
  const { spec } = forPayments(namespace).spec.template;
  const pod = await cluster.apply('helm', {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name: 'lone' },
    spec,
  });
  const editor = editorOn(page);
  await editor.open(refOf(pod));
  await tab(page, 'Scheduling').click();
  await expect(page.getByRole('button', { name: /^Remove maintenance/ })).toBeDisabled();

  await page.getByRole('button', { name: 'Add toleration' }).click();
  await expect(page.locator('datalist').first()).toHaveText('pool');
  await page.keyboard.type('pool');
  await page.getByLabel('Value', { exact: true }).fill('payments');
  await page.getByLabel('Seconds').fill('30');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('form').getByRole('alert')).toHaveText(
    'A time limit needs the effect NoExecute.',
  );
  await page.getByLabel('Seconds').fill('');
  await page.keyboard.press('Enter');
  await expect(editor.card('tolerations')).toContainText('payments');

  await page.getByRole('button', { name: 'Remove pool=payments:NoSchedule' }).click();
  await expect(editor.review).toBeHidden();

  await editor.open(refOf(await cluster.apply('helm', configMap(namespace, { a: 'b' }))));
  await expect(tab(page, 'Scheduling')).toBeHidden();
});

test("the form keeps what is typed, and another's new entry, when the list changes meanwhile", async ({
  page,
  cluster,
  namespace,
}) => {
  const object = forPayments(namespace);
  object.spec.paused = true;
  const changeTo = (...tolerations) => {
    object.spec.template.spec.tolerations = tolerations;
    return cluster.apply('helm', object);
  };
  const editor = editorOn(page);
  await editor.open(refOf(await changeTo(MAINTENANCE, MAINTENANCE)));
  await tab(page, 'Scheduling').click();
  const entries = page.getByRole('region', { name: 'The tolerations' }).getByRole('listitem');
  await entries.last().getByRole('button', { name: /^Edit/ }).click();
  await page.getByLabel('Seconds').fill('30');
  const changed = [
    { ...MAINTENANCE, key: 'first' },
    { ...MAINTENANCE, tolerationSeconds: 900 },
  ];
  await changeTo(...changed);
  await expect(entries.first()).toContainText('first');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await expect(entries).toHaveText([/^first/, /^maintenance:NoExecute for 30 s/]);

  await changeTo(...changed, { key: 'late', operator: 'Exists' });
  await page.getByRole('button', { name: 'Keep both' }).click();
  await expect(entries).toHaveText([/^first/, /^late/, /^maintenance:NoExecute for 30 s/]);
});

test('among many Nodes, no verdict hides another, and one Node can be found', async ({
  page,
  cluster,
  namespace,
}) => {
  const nodes = Array.from({ length: 300 }, (_, index) => ({
    name: `node-${index}`,
    labels: {},
    cordoned: false,
    taints: [{ key: 'rack', value: `r${index}`, effect: index < 299 ? 'PreferNoSchedule' : 'NoSchedule' }],
  }));
  // A stand-in for the reply: real Nodes would reach the other tests' matrices.
  await page.route('**/scheduling/nodes*', (route) => route.fulfill({ json: { nodes } }));
  await editorOn(page).open(refOf(await cluster.apply('helm', deployment(namespace))));
  await tab(page, 'Scheduling').click();
  const section = page.getByRole('region', { name: 'Nodes' });
  await expect(section).toContainText('299 discouraged, 1 blocked');
  await expect(section.getByRole('row', { name: /node-299/ })).toContainText('Blocked');

  nodes.pop();
  await section.getByRole('button', { name: 'Read again' }).click();
  await expect(section).toContainText('299 of 299 Nodes');
  await section.getByRole('searchbox').fill('node-250');
  await expect(section.getByRole('link')).toHaveText(['node-250']);
  await page.reload();
  await expect(section.getByRole('link')).toHaveText(['node-250']);
});

test('a taint shows whom it would evict before it is saved', async ({ page, cluster, namespace }) => {
  const nodeName = 'simulated-payments-1';
  const containers = [{ name: 'api', image: 'shop/api:1' }];
  for (const [name, tolerations] of Object.entries({ bare: [], patient: [MAINTENANCE] })) {
    const spec = { containers, nodeName, tolerations };
    await cluster.apply('helm', { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name }, spec });
  }
  const editor = editorOn(page);
  await editor.open({ apiVersion: 'v1', kind: 'Node', name: nodeName });
  await tab(page, 'Taints').click();
  await page.getByRole('button', { name: 'Add taint' }).click();
  await page.keyboard.type('maintenance');
  await page.getByLabel('Effect').selectOption('NoExecute');
  await page.getByRole('button', { name: 'Add', exact: true }).click();

  const row = (name) => page.getByRole('row', { name: `${namespace}/${name}` });
  await expect(row('bare')).toContainText(/Evicted at once.*nothing will replace it/);
  await expect(row('patient')).toContainText('Evicted after 600 s');
  await expect(editor.review).toContainText(/This evicts \d+ Pods? at once, and \d+ Pods? after 600 s/);

  const spec = { containers, nodeName, tolerations: [{ ...MAINTENANCE, tolerationSeconds: 7200 }] };
  await cluster.apply('helm', { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name: 'late' }, spec });
  await expect(editor.review).toContainText('after 600 to 7200 s');
});
