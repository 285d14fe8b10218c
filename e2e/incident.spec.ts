import { join } from 'node:path';
import { stringify } from 'yaml';
import { scratchFolder } from '#test/git.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { expect, test } from './fixtures.ts';

const MOST_TABS = 80;

const manifest = (tag) => ({
  'apps/api.yaml': stringify({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'api' },
    spec: {
      selector: { matchLabels: { app: 'api' } },
      template: {
        metadata: { labels: { app: 'api' } },
        spec: { containers: [{ name: 'api', image: `shop/api:${tag}` }] },
      },
    },
  }),
});

const button = (within, name) => within.getByRole('button', { name });
const link = (within, name) => within.getByRole('link', { name });

/** Moves the focus there with Tab alone, and presses these keys. */
async function reach(target, ...keys) {
  const { keyboard } = target.page();
  await expect(target).toBeEnabled();
  for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
    if (tabs === MOST_TABS) throw new Error(`Tab does not lead to ${target}`);
    await keyboard.press('Tab');
  }
  for (const key of keys) await keyboard.press(key);
}

test('an incident by keyboard, from the fault to the handover, with kubectl in the way @slow', async ({
  page,
  cluster: { client },
  kubectl,
  namespace,
  serveAnother,
}) => {
  test.slow();
  const flux = await deployFromRepository(client, namespace, manifest('v1'), { targetNamespace: namespace });
  const { git } = flux.repository;
  const inNamespace = (...args) => kubectl(['-n', namespace, ...args]);
  const stored = () => inNamespace('get', 'deploy/api', '-o', 'yaml', '--show-managed-fields');
  const dialog = page.getByRole('dialog');
  const commit = page.getByRole('dialog', { name: 'Commit this fix' });
  const reconcilers = page.getByRole('region', { name: 'Reconcilers' });
  const timeline = page.getByRole('list', { name: 'Changes' });
  try {
    await inNamespace('rollout', 'status', 'deploy/api');
    await flux.commit(manifest('v2-crash'), 'Release v2');
    const remote = join(scratchFolder(), 'fleet.git');
    git('clone', '--bare', '.', remote);
    git('remote', 'add', 'origin', remote);
    git('config', 'user.name', 'Test Operator');
    git('config', 'user.email', 'operator@example.com');
    const origin = await serveAnother({ config: JSON.stringify(flux.repository.settings) });
    await page.goto(`${origin}/c/${client.context}/${namespace}`);

    await test.step('notice the fault, and find the change behind it', async () => {
      const attention = page.getByRole('region', { name: 'Needs attention' });
      await expect(attention).toContainText(/Crashing.*Flux changed Deployment api.*v2-crash/);
      await reach(link(page, 'Skip to content'), 'Enter');
      await reach(link(attention, 'Deployment api'), 'Enter');
      await expect(timeline).toContainText('Release v2');
    });

    await test.step('revert it with no pause, and be told that this did not last', async () => {
      await reach(button(timeline, 'Revert…'), 'Enter');
      await reach(button(dialog, 'Take from Flux'), 'Enter');
      await reach(button(dialog, 'Apply without pausing'), 'Enter', 'Enter');
      await expect(dialog).toContainText('Rolled out.');
      await expect(page.getByText(/^Applied 1 change/)).toHaveCount(1);
      await flux.reconcile();
      await expect(dialog).toContainText(
        'This did not last. containers[api].image is now shop/api:v2-crash.',
      );
      await expect(dialog).not.toContainText(/Rolled out|failing|Undo|Commit/);
    });

    await test.step('apply it again under a pause, past a colleague’s own fix', async () => {
      await reach(button(dialog, 'Pause, then apply again…'), 'Enter');
      await expect(button(dialog, 'Take from Flux')).toHaveAttribute('aria-pressed', 'true');
      await inNamespace('set', 'image', 'deploy/api', 'api=shop/api:v0');
      await reach(button(dialog, 'Use mine'), 'Enter');
      await expect(button(dialog, /then apply$/)).toBeDisabled();
      await reach(button(dialog, 'Take from kubectl set'), 'Enter');
      await reach(dialog.getByRole('textbox', { name: 'Reason' }));
      await page.keyboard.type('v2 crashes');
      await reach(button(dialog, /then apply$/), 'Enter', 'Enter');
      await expect(dialog).toContainText('Rolled out.');
      await flux.reconcile();
      expect(await stored()).toContain('image: shop/api:v1');
    });

    await test.step('leave a commit midway, come back, and push only the fix', async () => {
      await reach(button(dialog, 'Commit this fix…'), 'Enter');
      await expect(commit).toBeVisible();
      await inNamespace('set', 'env', 'deploy/api', 'DEBUG=1');
      await page.reload();
      await reach(link(page, 'Skip to content'), 'Enter');
      await reach(button(timeline, 'Commit this fix…').first(), 'Enter');
      await expect(commit.getByRole('checkbox', { name: /DEBUG/ })).not.toBeChecked();

      await inNamespace('set', 'env', 'deploy/api', 'TRACE=1');
      await reach(button(commit, 'Push, for a pull request'), 'Enter');
      await expect(commit).toContainText('Nothing was committed.');
      await reach(button(commit, 'Push, for a pull request'), 'Enter', 'Enter');
      await expect(commit).toContainText('It stays if a resume would revert what you left out');
      await page.keyboard.press('Escape');
      await expect(reconcilers).toContainText('The merge alone will not end the pause');
    });

    await test.step('merge, and refuse a resume that would revert more than was shown', async () => {
      const branch = git('-C', remote, 'for-each-ref', '--format=%(refname:short)', 'refs/heads/kadastre');
      expect(git('diff', '--shortstat', 'main', branch)).toContain('1 insertion(+), 1 deletion(-)');
      git('merge', '--ff-only', branch);
      git('push', 'origin', 'main');
      await flux.fetch();
      await reach(button(page, 'Resume Flux for this object'), 'Enter');
      await expect(dialog).toContainText('2 changes will be reverted');
      await inNamespace('set', 'env', 'deploy/api', 'VERBOSE=1');
      await reach(button(dialog, /^Resume$/), 'Enter');
      await expect(dialog).toContainText('Not resumed');
      await page.keyboard.press('Escape');
      expect(await stored()).toContain('kadastre/paused');
    });

    await test.step('see the pause end by itself, and hand over', async () => {
      await inNamespace('set', 'env', 'deploy/api', 'DEBUG-', 'TRACE-', 'VERBOSE-');
      await expect(reconcilers).toContainText('has ended', { timeout: 90_000 });
      await expect.poll(stored).not.toContain('kadastre');
      await flux.reconcile();
      expect(await stored()).toContain('image: shop/api:v1');
      await reach(link(reconcilers, 'Write the handover'), 'Enter');
      await expect(page.getByRole('main')).toContainText(/paused Deployment api.*“v2 crashes”.*resumed/);
      await expect(page.getByRole('main')).not.toContainText(/Still paused|Not yet in Git|Needs attention/);
    });
  } finally {
    flux.stop();
    await inNamespace('delete', 'deploy/api', '--wait=false');
  }
});
