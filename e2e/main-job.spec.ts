import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const [IN_GIT, FIXED] = ['checkout:2.4.0', 'checkout:2.4.1'];

// Monaco draws only the lines on screen.
test.use({ viewport: { width: 1440, height: 1500 }, guided: true });
// Both wait for rollouts, for the reconciler's passes and for a proof.
test.describe.configure({ timeout: 180_000 });

test('an edit is reverted, holds during a pause, and is reverted on resume', async ({ page, kubectl }) => {
  const editor = editorOn(page);
  const card = editor.card('containers[api].image');
  const guide = page.getByRole('complementary', { name: 'Guide' });
  const written = page.getByRole('complementary', { name: 'Written' });
  const image = () =>
    kubectl([
      '-n',
      'shop',
      'get',
      'deploy/checkout',
      '-o',
      'jsonpath={.spec.template.spec.containers[0].image}',
    ]);

  /** Has the GitOps stand-in run now, and waits until it has. */
  async function reconcile(request) {
    const apps = ['-n', 'flux-system', 'kustomization/apps'];
    await kubectl(['annotate', '--overwrite', ...apps, `reconcile.fluxcd.io/requestedAt=${request}`]);
    await kubectl(['wait', ...apps, `--for=jsonpath={.status.lastHandledReconcileAt}=${request}`]);
  }

  async function changeImage() {
    await editor.replace(IN_GIT, FIXED);
    await expect(card).toContainText(`- shop/${IN_GIT}`);
    await expect(card).toContainText(`+ shop/${FIXED}`);
    await expect(card).toContainText('Will be reverted');
    await expect(editor.applyButton).toBeDisabled();
    await card.getByRole('button', { name: 'Take from Flux' }).click();
    await expect(card.getByRole('button', { name: 'Take from Flux' })).toBeFocused();
  }

  await test.step('see the owners', async () => {
    await guide.getByRole('link', { name: 'Open checkout' }).click();
    await editor.expectOwner(IN_GIT, 'Flux');
    await editor.expectOwner('replicas:', 'autoscaler');
    await editor.expectOwner('value: eu-west', expect.stringMatching(/ \+1$/));
    await editor.expectOwner('imagePullPolicy', 'no owner');
  });

  await test.step('take the image, and watch it be reverted', async () => {
    await changeImage();
    await editor.apply();
    await reconcile('unpaused');
    await expect(editor.line(IN_GIT)).toBeVisible();
    await editor.expectOwner(IN_GIT, 'Flux');
  });

  await test.step('pause, then apply, and see it hold', async () => {
    await changeImage();
    await editor.review.getByRole('textbox', { name: 'Reason' }).fill('Roll forward the payment fix');
    await editor.review.getByRole('button', { name: 'Pause Flux for this object, then apply' }).click();
    await expect(editor.review).toBeHidden();
    await expect(written).toBeFocused();
    await expect(page.getByRole('region', { name: 'Reconcilers' })).toContainText(
      '“Roll forward the payment fix”',
    );
    await reconcile('paused');
    expect(await image()).toBe(`shop/${FIXED}`);
    await editor.expectOwner(FIXED, 'Kadastre · just now');
    await expect(guide).toContainText('Now it holds');
  });

  await test.step('find the way to Git', async () => {
    await expect(written.getByRole('button', { name: 'Commit this fix…' })).toBeVisible();
    await page.getByRole('button', { name: /^Resume Flux/ }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Commit this fix…' }).click();
    const edit = page.getByRole('region', { name: 'The edit' });
    await expect(edit).toContainText('+ newTag: 2.4.1');
    await expect(edit).not.toContainText(/kadastre\/|fluxcd/);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('resume, and see it reverted', async () => {
    await page.getByRole('button', { name: /^Resume Flux/ }).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('list', { name: 'Will be reverted' })).toContainText('image');
    await expect(dialog).toContainText('Writes to sandbox.');
    await dialog.getByRole('button', { name: 'Resume' }).click();
    await expect(page.getByRole('button', { name: 'Pause Flux for this object' })).toBeFocused();
    await expect(editor.line('kadastre/paused')).toBeHidden();
    await reconcile('resumed');
    await expect(editor.line(IN_GIT)).toBeVisible();
    expect(await image()).toBe(`shop/${IN_GIT}`);
    await expect(guide).toContainText('That is the whole loop');
    await page.reload();
    await expect(editor.line(IN_GIT)).toBeVisible();
    await expect(guide).toBeHidden();
  });
});

test('the guide takes a fix into Git, and the merge ends its pause', async ({ page, kubectl }) => {
  const editor = editorOn(page);
  const guide = page.getByRole('complementary', { name: 'Guide' });
  const panel = page.getByRole('dialog', { name: 'Commit this fix' });
  const checkout = () => kubectl(['-n', 'shop', 'get', 'deploy/checkout', '-o', 'yaml']);
  const repository = join(dirname(process.env.KADASTRE_E2E_KUBECONFIG!), 'ops', 'fleet.git');
  const git = (...args) => execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8' }).trim();
  const main = git('rev-parse', 'main');

  await guide.getByRole('link', { name: 'Open checkout' }).click();
  await editor.replace(IN_GIT, FIXED);
  await editor.review.getByRole('button', { name: 'Take from Flux' }).click();
  await editor.review.getByRole('button', { name: 'Pause Flux for this object, then apply' }).click();
  await guide.getByRole('button', { name: 'Commit this fix…' }).click();
  await expect(panel).toContainText('Proven.');
  await panel.getByRole('textbox', { name: 'Branch' }).fill('guide');
  await panel.getByRole('button', { name: 'Push, for a pull request' }).click();
  try {
    await expect(panel).toContainText('The pause ends by itself after the merge.');
    await panel.getByRole('button', { name: 'Close' }).click();
    await guide.getByRole('button', { name: 'Merge the branch' }).click();
    await expect(guide).toContainText('That is the whole loop', { timeout: 60_000 });
    expect(git('diff', '--name-only', main, 'main')).toBe('apps/prod/kustomization.yaml');
    await editor.expectOwner(FIXED, 'Flux');
    expect(await checkout()).not.toContain('kadastre/paused');
    await page.getByRole('link', { name: 'Repositories' }).click();
    await expect(page.getByRole('row', { name: /fleet\.git/ })).toContainText('Comes with the sandbox');
  } finally {
    // Other tests read the samples as they were made.
    git('update-ref', 'refs/heads/main', main);
    git('update-ref', '-d', 'refs/heads/guide');
  }
  await expect.poll(checkout).toContain(`image: shop/${IN_GIT}`);
});
