import { AxeBuilder } from '@axe-core/playwright';
import { stringify } from 'yaml';
import { refOf } from '#core/object/identity.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const app = (namespace, container = {}, spec = {}) =>
  deployment(namespace, [{ name: 'web', image: 'shop/web:1', ...container }], { replicas: 1, ...spec });
const entry = (page, name) => page.getByRole('navigation', { name: 'Kinds' }).getByRole('link', { name });
const violations = async (page) => (await new AxeBuilder({ page }).analyze()).violations;

const patch = (kubectl, manager, { kind, namespace, name }, body) =>
  kubectl(['-n', namespace, 'patch', kind, name, `--field-manager=${manager}`, '-p', JSON.stringify(body)]);

test('a reverted fix is told on another page, and stays once it is applied again with a pause', async ({
  page,
  cluster: { client },
  kubectl,
  namespace,
}) => {
  const manifest = app(namespace);
  const ref = refOf(manifest);
  const git = await deployFromGit(client, namespace, [manifest]);
  const editor = editorOn(page);
  await editor.open(ref);
  await editor.replace('replicas: 1', 'replicas: 3');
  await editor.review.getByRole('button', { name: 'Take from Flux' }).click();
  await editor.apply();
  await entry(page, 'Overview').click();

  await git.reconcile();
  const banner = page.getByRole('alert').filter({ hasText: 'Your fix was reverted.' });
  await expect(banner).toContainText('Flux set replicas back from 3 to 1.');
  expect(await violations(page)).toEqual([]);
  await page.reload();
  await banner.getByRole('button', { name: 'Pause, then apply again…' }).click();
  const review = page.getByRole('dialog');
  await review.getByRole('button', { name: /^Pause .*, then apply/ }).click();
  await expect(page.getByText('Your fix was reverted.')).toBeHidden();

  await git.reconcile();
  expect(await kubectl(['-n', namespace, 'get', 'deploy', ref.name, '-o=jsonpath={.spec.replicas}'])).toBe(
    '3',
  );
});

test('a fight shows on the Overview and in the gutter, with the two ways to end it @slow', async ({
  page,
  cluster: { client },
  kubectl,
  namespace,
  serveAnother,
}) => {
  const manifest = app(namespace);
  const ref = refOf(manifest);
  const git = await deployFromRepository(client, namespace, { 'apps/web.yaml': stringify(manifest) });
  try {
    await serveAnother({ config: JSON.stringify(git.repository.settings) });
    const editor = editorOn(page);
    await editor.open(ref);
    await entry(page, 'Overview').click();
    for (let round = 0; round < 2; round++) {
      await patch(kubectl, 'night-scaler', ref, { spec: { replicas: 4 } });
      await git.reconcile();
    }
    const attention = page.getByRole('region', { name: 'Needs attention' });
    await expect(attention).toContainText('replicas flipped 4 times: Flux 1, night-scaler 4.');
    await attention.getByRole('link', { name: 'End it…' }).click();
    await editor.expectOwner('replicas: 1', '⇄ Flux · 4 flips');

    await page.getByRole('button', { name: 'Drop it from Git…' }).click();
    await expect(page.getByRole('dialog')).toContainText(/-\s+replicas: 1/);
    await page.keyboard.press('Escape');

    const banner = page.getByRole('status').filter({ hasText: 'Fought over.' });
    await banner
      .getByRole('button', { name: /^Pause/ })
      .first()
      .click();
    await page.getByRole('dialog').getByRole('button', { name: 'Pause', exact: true }).click();
    await expect(page.getByText('Fought over.')).toBeHidden();
  } finally {
    git.stop();
  }
});

test('a problem shows the change that came just before it', async ({ page, cluster, kubectl, namespace }) => {
  const ref = refOf(await cluster.apply('test', app(namespace, {}, { paused: false })));
  await editorOn(page).open(ref);
  await entry(page, 'Overview').click();
  const containers = [{ name: 'web', envFrom: [{ configMapRef: { name: 'rates' } }] }];
  await patch(kubectl, 'ci-pipeline', ref, { spec: { template: { spec: { containers } } } });
  const before = page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem');
  await expect(before).toContainText(
    new RegExp(`ci-pipeline changed Deployment ${ref.name}.*envFrom.*rates`),
  );
});
