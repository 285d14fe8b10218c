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
