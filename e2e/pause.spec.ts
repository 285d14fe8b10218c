import { AxeBuilder } from '@axe-core/playwright';
import { deployFromGit } from '#test/gitops.ts';
import { expect, test as base } from './fixtures.ts';

const test = base.extend({
  flags: async ({ page, cluster, namespace, kubectl }, provide) => {
    const manifest = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace, name: 'flags' },
      data: { mode: 'git' },
    };
    const { reconcile } = await deployFromGit(cluster.client, namespace, [manifest]);
    const run = (...args) => kubectl(['-n', namespace, ...args]);
    await provide({
      reconcile,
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
  await expect(flags.line).not.toContainText('paused');
  await expect.poll(flags.mode).toBe('git');
});

test('the menu pauses the whole Kustomization, with a reason', async ({ page, flags }) => {
  await flags.open();
  await page.getByRole('button', { name: 'More ways to pause' }).click();
  await page.getByRole('menuitem', { name: 'Pause with a reason' }).click();
  await page.getByLabel('What to pause').selectOption('Pause Kustomization apps');
  const reason = page.getByRole('textbox', { name: 'Reason' });
  await reason.fill('x'.repeat(501));
  await reason.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('longer than 500 characters');
  await reason.fill('<b>payments</b> are down');
  await reason.press('Enter');
  await expect(flags.line).toContainText('“<b>payments</b> are down”');
  await expect(page.getByRole('button', { name: 'Resume Kustomization apps' })).toBeVisible();
  expect((await new AxeBuilder({ page }).include('[aria-label=Reconcilers]').analyze()).violations).toEqual(
    [],
  );

  await flags.line.getByRole('link', { name: 'apps' }).click();
  await page.getByRole('button', { name: 'Resume this Kustomization' }).click();
  await expect(page.getByRole('button', { name: 'Pause this Kustomization' })).toBeVisible();
});

test('the line follows what others do to the object and its reconciler', async ({ flags }) => {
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
  await expect(flags.line).toContainText('Not in this cluster');
});

test('read-only turns the button off, and says why', async ({ page, cluster, serveAnother, flags }) => {
  await serveAnother({ config: `contexts: { ${cluster.client.context}: { readOnly: true } }` });
  await flags.open();
  const button = page.getByRole('button', { name: 'Pause Flux for this object' });
  await expect(button).toBeDisabled();
  await button.focus();
  await expect(page.getByRole('tooltip')).toContainText('read-only');
});
