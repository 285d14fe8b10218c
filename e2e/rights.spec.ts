import { parentManifest, parentRef } from '#core/bundle/apply-set.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { listUrl, pageUrl } from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

async function flagsFromGit({ client, kubectl }, namespace) {
  await deployFromGit(client, namespace, [configMap(namespace, { mode: 'git' }, { name: 'flags' })]);
  return {
    ref: { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'flags' },
    stored: () => kubectl(['-n', namespace, 'get', 'cm', '-o', 'yaml']),
  };
}

test('a protected context asks before each write', async ({ page, cluster, namespace, serveAnother }) => {
  const { context } = cluster.client;
  const { ref, stored } = await flagsFromGit(cluster, namespace);
  await serveAnother({ config: `contexts: { ${context}: { protected: true } }` });
  const editor = editorOn(page);
  await editor.open(ref);
  await expect(page.getByRole('banner').first()).toContainText('Protected');
  const question = page.getByRole('dialog', { name: `${context} is protected` });
  const agree = () => question.getByRole('button', { name: `Write to ${context}` }).click();

  await editor.addLineAfter('mode: git', '  extra: hotfix');
  await editor.applyButton.click();
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(await stored()).toContain('git');
  expect(await stored()).not.toContain('hotfix');
  await editor.applyButton.click();
  await agree();
  await expect.poll(stored).toContain('hotfix');

  await page.getByRole('button', { name: 'More ways to pause' }).click();
  await page.getByRole('menuitem', { name: 'Pause Flux for this object' }).click();
  await agree();
  await expect.poll(stored).toContain('kadastre/paused');
  await page.getByRole('button', { name: 'Resume Flux for this object' }).click();
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(question).toContainText(`Resume Flux for this object in ${context}?`);
  await agree();
  await expect.poll(stored).not.toContain('kadastre/paused');

  await page.getByRole('button', { name: 'Delete…' }).click();
  await expect(page.getByRole('dialog')).toContainText(`${context} is protected.`);
  await page.getByRole('button', { name: `Delete from ${context}` }).click();
  await expect.poll(stored).not.toContain('hotfix');
});

test('buttons follow the user’s rights, and say why they are off', async ({
  page,
  cluster,
  namespace,
  serveAnother,
}) => {
  const { ref } = await flagsFromGit(cluster, namespace);
  const { kubeconfig } = await cluster.userWith([
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
    { apiGroups: ['*'], resources: ['kustomizations'], verbs: ['patch'] },
  ]);
  await serveAnother({ kubeconfig });
  const editor = editorOn(page);
  await editor.open(ref);
  await editor.addLineAfter('mode: git', '  extra: hotfix');
  await expect(editor.applyButton).toHaveAccessibleDescription(
    `You may not patch configmaps/flags in ${namespace}.`,
  );
  await expect(editor.applyButton).toBeDisabled();
  await expect(editor.review).toContainText('Your text is kept');
  await expect(editor.review.getByRole('alert')).toBeHidden();

  await page.getByRole('button', { name: 'Delete…' }).focus();
  await expect(page.getByRole('tooltip')).toContainText('You may not delete configmaps/flags');
  await expect(page.getByRole('button', { name: 'Pause Flux for this object' })).toBeDisabled();
  await page.getByRole('button', { name: 'More ways to pause' }).click();
  await expect(page.getByRole('menuitem', { name: 'Pause Flux for this object' })).toBeDisabled();
  await page.getByRole('menuitem', { name: 'Pause Kustomization apps' }).click();
  await expect(page.getByRole('button', { name: 'Resume Kustomization apps' })).toBeEnabled();
});

test('a viewer is not led to what they cannot have', async ({ page, cluster, namespace, serveAnother }) => {
  const { context } = cluster.client;
  const scope = { kinds: [], namespaces: [], managers: [] };
  await cluster.apply('kadastre-bundle-site', parentManifest(parentRef('site', namespace), scope));
  const { kubeconfig } = await cluster.userWith([
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] },
  ]);
  const origin = await serveAnother({ kubeconfig });

  await page.goto(origin + pageUrl(context, 'bundles', namespace));
  await expect(
    page.getByRole('article', { name: 'site' }).getByRole('button', { name: 'Delete…' }),
  ).toBeDisabled();
  await page.goto(origin + listUrl(context, { apiVersion: 'v1', kind: 'Node' }));
  await expect(page.getByRole('main')).toContainText('Ask for a ClusterRole');
});
