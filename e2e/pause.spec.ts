import { AxeBuilder } from '@axe-core/playwright';
import { deployFromGit } from '#test/gitops.ts';
import { editorOn } from './editor-page.ts';
import { expect, test as base } from './fixtures.ts';

const test = base.extend({
  flags: async ({ page, cluster, namespace, kubectl }, provide) => {
    const manifest = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace, name: 'flags' },
      data: { mode: 'git' },
    };
    const { reconcile, commit } = await deployFromGit(cluster.client, namespace, [manifest]);
    const run = (...args) => kubectl(['-n', namespace, ...args]);
    await provide({
      reconcile,
      commit: (...changes) => commit(changes.map((change) => ({ ...manifest, ...change }))),
      run,
      open: () =>
        page.goto(new URL(`/c/${cluster.client.context}/${namespace}/ConfigMap.v1/flags`, page.url()).href),
      line: page.getByRole('region', { name: 'Reconcilers' }),
      mode: () => run('get', 'cm/flags', '-o', 'jsonpath={.data.mode}'),
    });
  },
});

test('one click holds a change, and one more lets Flux revert it', async ({ page, flags }) => {
  await flags.open();
  await expect(flags.line).toHaveText('Reconciled by Kustomization apps every 1 h');
  await page.getByRole('button', { name: 'Pause Flux for this object' }).click();
  await expect(flags.line).toContainText(/Flux for this object is paused by \S+, just now/);

  await flags.run('patch', 'cm/flags', '-p', '{"data":{"mode":"hotfix"}}');
  await flags.reconcile();
  expect(await flags.mode()).toBe('hotfix');

  await page.getByRole('button', { name: 'Resume Flux for this object' }).click();
  await expect(page.getByRole('list', { name: 'Will be reverted' })).toContainText('data.mode');
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(page.getByText('Lifted the pause of Flux for this object in sandbox.').first()).toBeVisible();
  await expect(flags.line).not.toContainText('paused');
  await expect.poll(flags.mode).toBe('git');
});

test('the menu pauses the whole Kustomization, with a reason and a duration', async ({ page, flags }) => {
  await flags.open();
  await page.getByRole('button', { name: 'More ways to pause' }).click();
  await page.getByRole('menuitem', { name: 'Pause with a reason' }).click();
  await page.getByLabel('What to pause').selectOption('Pause Kustomization apps');
  await page.getByLabel('Duration').selectOption('for 1 h');
  await expect(page.getByRole('dialog')).toContainText(/reverted unattended.*kadastre resume --expired/);
  const reason = page.getByRole('textbox', { name: 'Reason' });
  await reason.fill('x'.repeat(501));
  await reason.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('longer than 500 characters');
  await reason.fill('<b>payments</b> are down');
  await reason.press('Enter');
  await expect(flags.line).toContainText('“<b>payments</b> are down”');
  await expect(page.getByRole('button', { name: 'Resume Kustomization apps' })).toBeVisible();
  await expect(flags.line).toContainText(/Resumes in (1 h 0|5\d) min/);
  await page.getByRole('button', { name: 'Extend' }).click();
  await page.getByRole('menuitem', { name: 'By 4 h' }).click();
  await expect(flags.line).toContainText(/Resumes in (5 h 0|4 h 5\d) min/);
  await flags.run('patch', 'cm/flags', '-p', '{"data":{"mode":"hotfix"}}');
  await expect(flags.line).toContainText('When it ends, 1 change will be reverted.');
  expect((await new AxeBuilder({ page }).include('[aria-label=Reconcilers]').analyze()).violations).toEqual(
    [],
  );

  await flags.line.getByRole('link', { name: 'apps' }).click();
  await page.getByRole('button', { name: 'Resume this Kustomization' }).click();
  await expect(page.getByRole('dialog')).toContainText('also protects ConfigMap flags');
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Pause this Kustomization' })).toBeVisible();
});

test('resuming a Kustomization shows the fixes under it, and asks again if there are more', async ({
  page,
  namespace,
  flags,
}) => {
  await flags.commit({}, { metadata: { namespace, name: 'limits' } });
  await page.goto(`/c/sandbox/${namespace}/Kustomization.v1.kustomize.toolkit.fluxcd.io/apps`);
  await page.getByRole('button', { name: 'Pause this Kustomization' }).click();
  const resume = page.getByRole('button', { name: 'Resume this Kustomization' });
  await expect(resume).toBeVisible();
  await flags.run('patch', 'cm/flags', '-p', '{"data":{"mode":"hotfix"}}');
  await resume.click();
  const dialog = page.getByRole('dialog');
  const reverted = dialog.getByRole('list', { name: 'Will be reverted' }).getByRole('listitem');
  await expect(reverted).toHaveText([/flags.*data.mode.*hotfix/]);

  await flags.run('label', 'cm/limits', 'debug=verbose');
  await dialog.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(dialog).toContainText('more is at risk than was shown');
  await expect(reverted).toHaveText([/hotfix/, /limits.*debug.*verbose/]);
  expect(await flags.run('get', 'ks/apps', '-o', 'jsonpath={.spec.suspend}')).toBe('true');
  await dialog.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect.poll(flags.mode).toBe('git');
});

test("kubectl's pause is taken over, and given a reason and an end of any length @slow", async ({
  page,
  flags,
}) => {
  await flags.run('annotate', 'cm/flags', 'kustomize.toolkit.fluxcd.io/reconcile=disabled');
  await flags.open();
  const dialog = page.getByRole('dialog');
  await flags.line.getByRole('button', { name: 'Take over…' }).click();
  await dialog.getByRole('button', { name: 'Take over' }).click();
  await expect(dialog).toBeHidden();

  await flags.line.getByRole('button', { name: 'Set reason or end…' }).click();
  await dialog.getByLabel('Duration').selectOption('for another length…');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('A duration looks like');
  await dialog.getByRole('textbox', { name: 'Length' }).fill('7h 30m');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(flags.line).toContainText(/Resumes in 7 h (30|2\d) min/);
  await expect(dialog).toBeHidden();

  await flags.line.getByRole('button', { name: 'Set reason or end…' }).click();
  await dialog.getByRole('textbox', { name: 'Reason' }).fill('waiting for the fix');
  await dialog.getByRole('textbox', { name: 'Reason' }).press('Enter');
  await expect(flags.line).toContainText(/“waiting for the fix”.*Resumes in 7 h (30|2\d) min/);
});

test('the line follows what others do to the object and its reconciler @slow', async ({ flags }) => {
  await flags.open();
  await expect(flags.line).toContainText('every 1 h');
  await flags.run(
    'patch',
    'ks/apps',
    '--type=merge',
    '--field-manager=flux',
    '-p',
    '{"spec":{"suspend":true}}',
  );
  await expect(flags.line).toContainText('Kustomization apps is paused by flux CLI');
  await flags.run('annotate', 'cm/flags', 'kustomize.toolkit.fluxcd.io/reconcile=disabled');
  await expect(flags.line).toContainText('Flux for this object is paused by kubectl annotate');
  await flags.run('delete', 'ks/apps');
  await expect(flags.line).toContainText('managed from elsewhere');
});

test('the line follows a change that a read of the object finds before the watch does', async ({
  page,
  flags,
}) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let reads = 0;
  // The page reads the object, and the editor reads it again as it opens.
  await page.route(/\/object\?/, async (route) => {
    if (++reads > 1) await released;
    await route.continue();
  });
  await flags.open();
  await editorOn(page).expectOwner('mode: git', 'Flux');
  await expect(flags.line).toContainText('every 1 h');
  await expect.poll(() => reads).toBeGreaterThan(1);
  await flags.run('annotate', 'cm/flags', 'kustomize.toolkit.fluxcd.io/reconcile=disabled');
  release();
  await expect(flags.line).toContainText('Flux for this object is paused by kubectl annotate');
});

test('a claim is released once Git has caught up @slow', async ({ page, flags }) => {
  const editor = editorOn(page);
  await flags.open();
  await editor.replace('mode: git', 'mode: fixed');
  await editor.review.getByRole('button', { name: 'Take from Flux' }).click();
  await editor.apply();
  // Flux applies, and so shares the field, only when something differs.
  await flags.commit({ data: { mode: 'fixed', release: '2' } });
  await expect(flags.line).toContainText('The source has caught up with data.mode');
  await flags.line.getByRole('button', { name: 'Release' }).click();
  await editor.expectOwner('mode: fixed', 'Flux');
  expect(await flags.mode()).toBe('fixed');
});

test('a pause that a parent would undo says so, and pauses the parent too', async ({
  page,
  namespace,
  flags,
}) => {
  const job = { restartPolicy: 'Never', containers: [{ name: 'job', image: 'job' }] };
  const spec = { suspend: false, schedule: '0 0 1 1 *', jobTemplate: { spec: { template: { spec: job } } } };
  await flags.commit({ apiVersion: 'batch/v1', kind: 'CronJob', data: undefined, spec });
  await page.goto(`/c/sandbox/${namespace}/CronJob.v1.batch/flags`);
  await page.getByRole('button', { name: 'Pause this CronJob' }).click();
  await expect(page.getByRole('dialog')).toContainText('Kustomization apps');
  await page.getByRole('button', { name: 'Pause both' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const suspended = () => flags.run('get', 'cj/flags', 'ks/apps', '-o', 'jsonpath={.items[*].spec.suspend}');
  expect(await suspended()).toBe('true true');

  await page.getByRole('button', { name: /^Resume/ }).click();
  await expect.poll(suspended).toBe('false');
});

test('a selection is paused and resumed from the keyboard, with a result for each @slow', async ({
  page,
  namespace,
  flags,
}) => {
  await flags.commit({}, { metadata: { namespace, name: 'flags-2' } });
  await flags.run('create', 'cm', 'flags-loose');
  const paused = () =>
    flags.run('get', 'cm', '-l', 'kadastre/paused', '-o', 'jsonpath={.items[*].metadata.name}');
  await page.goto(`/c/sandbox/${namespace}/ConfigMap.v1`);
  await page.getByLabel('Filter', { exact: true }).fill('flags');
  await expect(page.getByRole('rowheader')).toHaveCount(3);
  for (const key of ['Enter', 'Shift+End']) await page.keyboard.press(key);
  await expect(page.getByRole('row', { selected: true })).toHaveCount(3);

  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Pause…' }).press('Enter');
  await dialog.getByRole('button', { name: 'Pause 2 objects' }).press('Enter');
  await expect(dialog.getByRole('listitem')).toHaveText([/Paused/, /Paused/, /Left out.*Nothing here/]);
  expect(await paused()).toBe('flags flags-2');
  await dialog.getByRole('button', { name: 'Close' }).press('Enter');

  await page.getByRole('grid').press('Home');
  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Resume…' }).press('Enter');
  await dialog.getByRole('button', { name: 'Resume 1 object' }).press('Enter');
  await expect(dialog).toContainText('Resumed 1 of 2 objects.');
  expect(await paused()).toBe('flags');
});

test('read-only turns the button off, and says why @slow', async ({ page, cluster, serveAnother, flags }) => {
  await serveAnother({ config: `contexts: { ${cluster.client.context}: { readOnly: true } }` });
  await flags.open();
  const button = page.getByRole('button', { name: 'Pause Flux for this object' });
  await expect(button).toBeDisabled();
  await button.focus();
  await expect(page.getByRole('tooltip')).toContainText('read-only');
});

test('a harmful switch asks first, and its controller confirms it', async ({ page, cluster, namespace }) => {
  const pod = { restartPolicy: 'Never', containers: [{ name: 'job', image: 'missing' }] };
  await cluster.apply('test', {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { namespace, name: 'import' },
    spec: { template: { spec: pod } },
  });
  await page.goto(`/c/sandbox/${namespace}/Job.v1.batch/import`);
  await page.getByRole('button', { name: 'Pause this Job' }).click();
  await expect(page.getByRole('dialog')).toContainText(/running Pods/);
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Pause/ })
    .click();
  await expect(page.getByRole('region', { name: 'Reconcilers' })).toContainText(/confirmed/i);
});
