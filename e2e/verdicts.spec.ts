import { hasProgram } from '#test/binaries.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

test('a hotfix is judged by Git, from its review to the resume @slow', async ({
  page,
  cluster,
  namespace,
  kubectl,
  serveAnother,
}) => {
  test.skip(!hasProgram('kustomize'));
  const files = (data) => ({
    'apps/flags.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: flags\n  namespace: ${namespace}\ndata:\n${data}`,
  });
  const flux = await deployFromRepository(
    cluster.client,
    namespace,
    files('  mode: git\n  size: small\n  zone: a\n'),
  );
  const origin = await serveAnother({ config: JSON.stringify(flux.repository.settings) });
  const home = `${origin}/c/${cluster.client.context}/${namespace}`;
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const editor = editorOn(page);
  const line = page.getByRole('region', { name: 'Reconcilers' });
  const dialog = page.getByRole('dialog');

  await page.goto(`${home}/ConfigMap.v1/flags`);
  await editor.replace('mode: git', 'mode: fixed');
  await expect(editor.review).toContainText('Flux will set this back to git, from apps/flags.yaml:7.');
  await editor.review.getByRole('button', { name: 'Take from Flux' }).click();
  await editor.apply();
  await run('patch', 'cm/flags', '--type=json', '-p', '[{"op":"remove","path":"/data/zone"}]');
  await run('patch', 'kustomization/apps', '--type=merge', '-p', '{"spec":{"suspend":true}}');
  await flux.push(files('  mode: fixed\n  size: large\n  zone: a\n'));

  await page.reload();
  await expect(line).toContainText('The source has caught up with data.mode');
  await page.goto(`${home}/Kustomization.v1.kustomize.toolkit.fluxcd.io/apps`);
  await page
    .getByRole('button', { name: /^Resume/ })
    .first()
    .click();
  await expect(dialog.getByRole('list', { name: 'In Git', exact: true })).toContainText('data.mode');
  await expect(dialog.getByRole('list', { name: 'Will be reverted' })).toContainText(
    'deleted → goes back to: a',
  );
  await expect(dialog.getByRole('list', { name: 'Also changed in Git' })).toContainText(
    'small → becomes: large',
  );

  await page.goto(`${home}/ConfigMap.v1/flags`);
  await line.getByRole('button', { name: 'Release' }).click();
  await editor.expectOwner('mode: fixed', 'Flux');
  flux.stop();
});
