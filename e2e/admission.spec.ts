import { refOf } from '#core/object/identity.ts';
import { injectSidecar, pinImage } from '#test/admission.ts';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

test('a write that admission alters after the review shows both values @slow', async ({
  page,
  editor,
  cluster,
  namespace,
  webhooks,
}) => {
  const app = await cluster.apply('git', deployment(namespace));
  const scope = { namespace, resources: ['deployments'] };
  await webhooks.mutating({ ...scope, skipDryRuns: true }, pinImage('shop/api:pinned'));
  await editor.open(refOf(app));
  await editor.replace('api:1', 'api:2');
  await editor.review.getByRole('button', { name: /^Take from/ }).click();
  await expect(editor.applyButton).toBeEnabled();
  await webhooks.mutating(scope, injectSidecar);
  await editor.apply();

  const written = page.getByRole('complementary', { name: 'Written' });
  await expect(written).toContainText('Applied 2 changes, not as reviewed');
  await expect(written).toContainText('the image is pinned');
  await expect(written.getByRole('region', { name: 'Not as reviewed' })).toContainText(
    /api:2.*api:pinned.*mesh:1/s,
  );
});

test('a repair, a pause and a resume ask before admission adds a sidecar @slow', async ({
  page,
  editor,
  cluster,
  namespace,
  kubectl,
  webhooks,
}) => {
  const app = deployment(namespace, undefined, { paused: false, replicas: 2 });
  await deployFromGit(cluster.client, namespace, [app]);
  const target = ['-n', namespace, `deploy/${app.metadata.name}`];
  const names = () => kubectl(['get', ...target, '-o', 'jsonpath={.spec.template.spec.containers[*].name}']);
  const dialog = page.getByRole('dialog');
  await editor.open(refOf(app));

  async function expectAsked(start, verb) {
    const injector = await webhooks.mutating({ namespace, resources: ['deployments'] }, injectSidecar);
    await start();
    await expect(dialog).toContainText(/also adds .*sidecar.*restarts all 2 Pods/);
    expect(await names()).toBe('api');
    await dialog.getByRole('button', { name: `${verb} anyway` }).click();
    await expect(dialog).toBeHidden();
    expect(await names()).toBe('api sidecar');
    await injector.remove();
    const removal = [{ op: 'remove', path: '/spec/template/spec/containers/1' }];
    await kubectl(['patch', ...target, '--type=json', '-p', JSON.stringify(removal)]);
  }

  await expectAsked(() => page.getByRole('button', { name: 'Pause Flux for this object' }).click(), 'Pause');
  await expectAsked(
    () => page.getByRole('button', { name: 'Resume Flux for this object' }).click(),
    'Resume',
  );
  await page.getByRole('link', { name: 'Owners', exact: true }).click();
  await expectAsked(
    () =>
      page
        .getByRole('treeitem', { name: /^replicas/ })
        .first()
        .getByRole('button')
        .click(),
    'Release',
  );
});

test('a selection and an extension ask before admission adds a sidecar @slow', async ({
  page,
  editor,
  cluster,
  namespace,
  kubectl,
  webhooks,
}) => {
  const app = deployment(namespace, undefined, { paused: false, replicas: 2 });
  await deployFromGit(cluster.client, namespace, [app]);
  const target = ['-n', namespace, `deploy/${app.metadata.name}`];
  const names = () => kubectl(['get', ...target, '-o', 'jsonpath={.spec.template.spec.containers[*].name}']);
  const dialog = page.getByRole('dialog');
  const button = (name) => page.getByRole('button', { name, exact: true });

  async function expectAsked(start, agree) {
    const injector = await webhooks.mutating({ namespace, resources: ['deployments'] }, injectSidecar);
    await start();
    await expect(dialog).toContainText(/also adds .*sidecar/);
    expect(await names()).toBe('api');
    await agree();
    expect(await names()).toBe('api sidecar');
    await injector.remove();
    const removal = [{ op: 'remove', path: '/spec/template/spec/containers/1' }];
    await kubectl(['patch', ...target, '--type=json', '-p', JSON.stringify(removal)]);
  }
  async function select(verb) {
    await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
    await expect(page.getByRole('rowheader')).toHaveCount(1);
    await page.getByRole('grid').press('Home');
    await page.keyboard.press('Space');
    await button(`${verb}…`).click();
  }

  await expectAsked(
    async () => {
      await select('Pause');
      await page.getByLabel('Duration').selectOption('for 1 h');
      await button('Pause 1 object').click();
    },
    async () => {
      await button('Pause 1 object anyway').click();
      await expect(dialog).toContainText('Paused 1 of 1 object.');
    },
  );
  await editor.open(refOf(app));
  await expectAsked(
    async () => {
      // Enter, held down, opens the menu and chooses nothing.
      await button('Extend').focus();
      await page.keyboard.down('Enter');
      await expect(page.getByRole('menuitem').first()).toBeFocused();
      await page.keyboard.down('Enter');
      await page.keyboard.up('Enter');
      await page.getByRole('menuitem', { name: 'By 4 h' }).click();
    },
    async () => {
      await button('Extend anyway').click();
      await expect(page.getByText(/Resumes in (5 h 0|4 h 5\d) min/)).toBeVisible();
    },
  );
  await expectAsked(
    () => select('Resume'),
    async () => {
      await dialog.getByRole('checkbox', { name: /^Resume .* anyway/ }).click();
      await button('Resume 1 object').click();
      await expect(dialog).toContainText('Resumed 1 of 1 object.');
    },
  );
});
