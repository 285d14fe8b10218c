import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };
const [IN_GIT, FIXED] = ['checkout:2.4.0', 'checkout:2.4.1'];

// Monaco draws only the lines on screen.
test.use({ viewport: { width: 1440, height: 1500 } });

test('an edit is reverted, holds during a pause, and is reverted on resume', async ({ page, kubectl }) => {
  const editor = editorOn(page);
  const card = editor.card('containers[api].image');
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

  async function changeImage(forecast) {
    await editor.replace(IN_GIT, FIXED);
    await expect(card).toContainText(`- shop/${IN_GIT}`);
    await expect(card).toContainText(`+ shop/${FIXED}`);
    await expect(card).toContainText(forecast);
    await expect(editor.applyButton).toBeDisabled();
    await card.getByRole('button', { name: 'Take from Flux' }).click();
    await editor.apply();
  }

  await test.step('see the owners', async () => {
    await editor.open(CHECKOUT);
    await editor.expectOwner(IN_GIT, 'Flux');
    await editor.expectOwner('replicas:', 'autoscaler');
    await editor.expectOwner('value: eu-west', expect.stringMatching(/ \+1$/));
    await editor.expectOwner('imagePullPolicy', 'no owner');
  });

  await test.step('take the image, and watch it be reverted', async () => {
    await changeImage('Will be reverted');
    await reconcile('unpaused');
    await expect(editor.line(IN_GIT)).toBeVisible();
    await editor.expectOwner(IN_GIT, 'Flux');
  });

  await test.step('pause, edit again, and see it hold', async () => {
    await page.getByRole('button', { name: /^Pause Flux/ }).click();
    await expect(editor.line('kadastre/paused')).toBeVisible();
    await changeImage('Will stay');
    await reconcile('paused');
    expect(await image()).toBe(`shop/${FIXED}`);
    await editor.expectOwner(FIXED, 'Kadastre · just now');
  });

  await test.step('resume, and see it reverted', async () => {
    await page.getByRole('button', { name: /^Resume Flux/ }).click();
    await expect(editor.line('kadastre/paused')).toBeHidden();
    await reconcile('resumed');
    await expect(editor.line(IN_GIT)).toBeVisible();
    expect(await image()).toBe(`shop/${IN_GIT}`);
  });
});
