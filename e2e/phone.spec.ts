import { hasControllers } from '#test/binaries.ts';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { pageUrl } from '#web/api/links.ts';
import { cutOff } from './cut-off.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

test('on a phone, a problem leads to its logs, a pause, a rollback, an edit and the resume', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  test.skip(!hasControllers, 'This sandbox has no controller manager.');
  const app = deployment(namespace, undefined, { paused: false, replicas: 1 });
  const run = (...args) => kubectl(['-n', namespace, ...args, `deploy/${app.metadata.name}`]);
  const stored = () => run('get', '-o=jsonpath={..image} {.spec.replicas}');
  const git = await deployFromGit(cluster.client, namespace, [app]);
  await run('rollout', 'status');
  const broken = structuredClone(app);
  broken.spec.template.spec.containers[0].image = 'shop/api:crash';
  await git.commit([broken]);
  await git.reconcile();

  async function tap(role, name, within = page) {
    const control = within.getByRole(role, { name }).first();
    await control.scrollIntoViewIfNeeded();
    await expect.poll(() => cutOff(page), `cut off around ${name}`).toEqual([]);
    expect((await control.boundingBox()).height, `the height of ${name}`).toBeGreaterThanOrEqual(32);
    await control.tap();
  }

  await page.goto(pageUrl('sandbox', 'paused', namespace));
  await tap('button', 'Menu');
  await tap('link', 'Overview');
  await tap('link', 'Logs', page.getByRole('region', { name: 'Needs attention' }));
  await expect(page.getByRole('log').getByText('made to crash').first()).toBeInViewport();

  await tap('button', 'Menu');
  await tap('link', 'Overview');
  await page.getByRole('region', { name: 'Needs attention' }).getByRole('link').first().tap();
  await tap('button', 'Pause Flux for this object');
  await expect(page.getByRole('region', { name: 'Reconcilers' })).toContainText('is paused');
  await tap('button', 'Actions');
  await tap('menuitem', 'Roll back…');
  await tap('button', 'Review revision 1…');
  await tap('button', /^Take from/);
  await tap('button', /^Apply to/);
  await expect(page.getByText('Rolled out.')).toBeVisible();
  await tap('button', 'Close');
  await git.reconcile();
  expect(await stored()).toBe('shop/api:1 1');

  const editor = editorOn(page);
  await tap('link', /^Manifest$/);
  await editor.root.scrollIntoViewIfNeeded();
  await editor.addLineAfter('fluxcd.io/name:', '    hotfix: "yes"');
  await expect(editor.review).toBeVisible();
  expect((await editor.root.boundingBox()).width, 'the room left to the editor').toBe(390);
  await tap('button', /^Review$/);
  await tap('button', /^Apply to/);
  await expect.poll(() => run('get', '-o=jsonpath={.metadata.labels.hotfix}')).toBe('yes');
  await tap('button', /^Written$/);

  await tap('button', 'Resume Flux for this object');
  await expect(page.getByRole('list', { name: 'Will be reverted' })).toContainText('shop/api:1');
  await tap('button', /^Resume$/, page.getByRole('dialog'));
  await expect.poll(stored).toBe('shop/api:crash 1');
  // A Pod that keeps crashing would slow the tests after this one.
  await git.commit([app]);
  await git.reconcile();
});
