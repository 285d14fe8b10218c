import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const refOf = ({ apiVersion, kind, metadata: { namespace, name } }) => ({
  apiVersion,
  kind,
  namespace,
  name,
});
const openOwners = (page) => page.getByRole('link', { name: 'Owners', exact: true }).click();
const managers = (page) => page.getByRole('list', { name: 'Managers' }).getByRole('listitem');
const repairDialog = (page) => page.getByRole('dialog', { name: /^Repair ownership/ });

test('fields are found among twelve managers, and repaired from the tree and the editor', async ({
  page,
  editor,
  cluster,
  namespace,
  kubectl,
}) => {
  const app = deployment(namespace, undefined, { replicas: 2 });
  const { name } = app.metadata;
  await cluster.apply('git', app);
  for (let team = 1; team <= 10; team++) {
    const metadata = { name, namespace, labels: { shared: 'yes', [`team-${team}`]: 'yes' } };
    const manager = `team-${team}.${'platform-engineering.'.repeat(team % 5)}example`;
    await cluster.apply(manager, { apiVersion: app.apiVersion, kind: app.kind, metadata });
  }
  await kubectl(['-n', namespace, 'set', 'image', `deploy/${name}`, 'api=shop/api:hotfix']);
  await editor.open(refOf(app));
  await openOwners(page);
  await expect(managers(page).filter({ hasText: 'team-3.' })).toContainText('1 alone · 1 shared');

  await page
    .getByRole('treeitem', { name: /^replicas/ })
    .getByRole('button')
    .click();
  const dialog = repairDialog(page);
  await dialog.getByLabel('Repair', { exact: true }).selectOption('Hand over');
  await expect(dialog.getByRole('row', { name: /spec.replicas/ })).toContainText('autoscaler');
  await dialog.getByLabel('To', { exact: true }).selectOption('Another manager…');
  await dialog.getByLabel('Manager’s name').fill('scaler');
  await expect(dialog).toContainText('scaler deletes what it owns and does not declare');
  await dialog.getByRole('button', { name: 'Hand over' }).click();
  await expect(page.getByRole('treeitem', { name: /^replicas/ })).toContainText('scaler');

  await page.getByRole('button', { name: 'Raw entries' }).click();
  await expect(page.getByRole('group', { name: 'Raw entries' })).toContainText('fieldsV1');
  await page.getByLabel('Search fields').fill('kubectl image');
  await page
    .getByRole('treeitem', { name: /^image kubectl set/ })
    .getByText('image')
    .click();
  await expect(editor.line('api:hotfix')).toBeVisible();
  await page.keyboard.type('-2');
  await editor.line('api:hotfix-2').click({ button: 'right', position: { x: 120, y: 10 } });
  // Monaco's menu ignores a click that comes at once.
  await page.getByRole('menuitem', { name: 'Release or hand over…' }).hover();
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('row', { name: /containers\[api\].image/ })).toContainText('no owner');
  await dialog.getByRole('button', { name: 'Release' }).click();
  await expect(dialog).toBeHidden();
  const stored = await kubectl([
    '-n',
    namespace,
    'get',
    'deploy',
    name,
    '-o',
    'yaml',
    '--show-managed-fields',
  ]);
  expect(stored).toContain('image: shop/api:hotfix\n');
  expect(stored).not.toContain('kubectl-set');
});

test('a repair moves no more than was previewed', async ({ page, editor, subject }) => {
  await subject.apply('git', { data: { a: '1' } });
  await editor.open(await subject.apply('script', { data: { b: '2' } }));
  await openOwners(page);
  await page.getByRole('button', { name: 'Repair script (Apply)' }).click();
  const dialog = repairDialog(page);
  await expect(dialog).toContainText('data.b');
  await subject.apply('script', { data: { b: '2', c: '3' } });
  await dialog.getByRole('button', { name: 'Release' }).click();
  await expect(dialog.getByRole('alert')).toContainText('The owners changed since the preview');
  await expect(dialog).toContainText('data.c');
  await dialog.getByRole('button', { name: 'Release' }).click();
  await expect(managers(page)).toHaveText([/^git/]);
  expect(await subject.data()).toEqual({ a: '1', b: '2', c: '3' });
});

test('an entry for an API version that is gone is named, and removed alone @slow', async ({
  page,
  editor,
  cluster,
  namespace,
  kubectl,
}) => {
  await cluster.installCrd(widgetCrd('retired.test', ['v2', 'v1']));
  const old = widget('retired.test/v1', namespace, { note: 'a' });
  const current = { ...old, apiVersion: 'retired.test/v2', spec: { size: 1 } };
  await cluster.apply('old', old);
  await cluster.apply('git', current);
  await cluster.installCrd(widgetCrd('retired.test', ['v2']));
  await expect
    .poll(() => kubectl(['get', '--raw', '/apis/retired.test/v1']).catch(() => 'gone'))
    .toBe('gone');

  await editor.open(refOf(current));
  const notice = page.getByText('old (Apply) has an entry for retired.test/v1');
  await expect(notice).toBeVisible();
  await page.getByRole('button', { name: 'Remove this entry…' }).click();
  await repairDialog(page).getByRole('button', { name: 'Release' }).click();
  await expect(notice).toBeHidden();
  await openOwners(page);
  await expect(managers(page)).toHaveText([/^git/]);
});

test('the tree of 20,000 fields draws only those on screen @slow', async ({
  page,
  editor,
  cluster,
  namespace,
}) => {
  const data = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`k${10_000 + index}`, 'v']));
  const big = configMap(namespace, data);
  await cluster.apply('git', big);
  await editor.open(refOf(big));
  await openOwners(page);
  await expect(managers(page)).toContainText('20,000 alone');
  await page.getByRole('tree').press('End');
  await expect(page.getByRole('treeitem', { name: /^k29999/ })).toBeVisible();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
  await page.keyboard.press('Enter');
  await expect(editor.line('k29999')).toBeVisible();
});

test(
  'a field that may be held at another API version is not called unowned',
  { tag: '@slow' },
  async ({ page, editor, cluster, namespace }) => {
    const scaler = await cluster.apply('git', {
      apiVersion: 'autoscaling/v1',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'scaler', namespace },
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'none' },
        maxReplicas: 4,
        targetCPUUtilizationPercentage: 50,
      },
    });
    await editor.open({ ...refOf(scaler), apiVersion: 'autoscaling/v2' });
    await page.locator('[data-run="maybe held at v1"]').first().hover();
    await expect(page.getByRole('tooltip')).toContainText(
      'git holds spec.scaleTargetRef and spec.targetCPUUtilizationPercentage at v1.',
    );
    await openOwners(page);
    await expect(managers(page).filter({ hasText: 'git' })).toContainText('1 field held at v1');
  },
);

test('a manager has one colour in every view, and long names stay apart', async ({
  page,
  editor,
  subject,
}) => {
  const names = ['ingress', 'metrics', 'storage', 'logging'].map(
    (each) => `kadastre-bundle-platform-${each}`,
  );
  let ref;
  for (const [index, name] of names.entries())
    ref = await subject.apply(name, { data: { [`key-${9 - index}`]: 'x' } });
  const paint = (locator, property = 'color') =>
    locator.evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);
  const inLegend = (name) => editor.legend.getByRole('button', { name });
  await page.setViewportSize({ width: 800, height: 720 });
  await editor.open(ref);
  const colours = await Promise.all(
    names.map((name) => paint(inLegend(name).locator('i'), 'background-color')),
  );
  async function expectAlike(view) {
    for (const [index, name] of names.entries()) {
      const label = view.locator('bdi', { hasText: name }).first();
      await expect(label).toHaveCSS('color', colours[index]);
      expect(await label.evaluate((element) => element.scrollWidth - element.clientWidth), name).toBe(0);
    }
  }
  await expectAlike(editor.root);

  await page.getByRole('button', { name: 'All 4 owners' }).click();
  for (const name of names) await expect(inLegend(name)).toBeInViewport({ ratio: 1 });

  await openOwners(page);
  await expectAlike(page.getByRole('table', { name: 'Fields held in each section' }));
  await page.getByRole('link', { name: 'Timeline', exact: true }).last().click();
  await expect(page.getByText('Kadastre is recording this object.')).toBeVisible();
  for (const name of names.toReversed()) await subject.apply(name, { data: { [name]: 'x' } });
  await expectAlike(page.getByRole('region', { name: 'Changes by writer' }));
});
