import { hasHelm } from '#test/binaries.ts';
import { deployFromGit } from '#test/gitops.ts';
import { installChart } from '#test/helm.ts';
import { configMap } from '#test/objects.ts';
import { expect, test } from './fixtures.ts';

test('Reconcile now warns of each fix that it reverts, and says when the controller has run', async ({
  page,
  cluster,
  namespace,
  kubectl,
}) => {
  const maps = ['flags', 'gone'].map((name) => configMap(namespace, { mode: 'git' }, { name }));
  await deployFromGit(cluster.client, namespace, maps);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  await run('delete', 'cm/gone');

  await page.goto(`/c/sandbox/${namespace}/applications`);
  await expect(page.getByRole('list', { name: 'Applications' })).toContainText('1 of 2 ready');
  await page.getByRole('link', { name: 'apps', exact: true }).click();
  const members = page.getByRole('list', { name: 'Members' }).getByRole('listitem');
  await expect(members).toHaveText([/^gone.*Missing$/, /^flags/]);
  await page.setViewportSize({ width: 390, height: 800 });
  const pause = page.getByRole('button', { name: 'Pause this Kustomization' });
  const [split, list] = [
    await pause.locator('..').boundingBox(),
    await members.first().locator('..').boundingBox(),
  ];
  expect(split.x + split.width).toBeLessThanOrEqual(list.x + list.width);
  await expect(page.getByText('No known reconciler')).toHaveCount(0);

  await page.getByRole('button', { name: 'Reconcile now' }).click();
  await expect(page.getByRole('dialog')).toContainText('1 missing object will be created');
  await run('patch', 'cm/flags', '-p', '{"data":{"mode":"hotfix"}}');
  await page.getByRole('button', { name: 'Reconcile anyway' }).click();
  await expect(page.getByRole('list', { name: 'Will be reverted' })).toContainText('hotfix');
  await page.getByRole('button', { name: 'Reconcile anyway' }).click();
  await expect(page.getByText('Its controller took up the request.')).toBeVisible();
  expect(await run('get', 'cm/flags', 'cm/gone', '-o', 'jsonpath={..data.mode}')).toBe('git git');

  await run('patch', 'kustomization/apps', '--type=merge', '-p', '{"spec":{"suspend":true}}');
  await expect(page.getByRole('button', { name: 'Resume this Kustomization' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Reconcile now' })).toBeDisabled();
  await page.getByRole('link', { name: 'Manifest', exact: true }).click();
  await page.getByRole('link', { name: 'Members' }).click();
  await expect(members).toHaveText([/^flags/, /^gone.*Present$/]);
});

test("an object's reconciler line leads to its Helm release", async ({ page, namespace }) => {
  test.skip(!hasHelm);
  await installChart(process.env.KADASTRE_E2E_KUBECONFIG!, namespace, [
    configMap(namespace, {}, { name: 'flags' }),
  ]);
  await page.goto(`/c/sandbox/${namespace}/ConfigMap.v1/flags`);
  await page.getByRole('region', { name: 'Reconcilers' }).getByRole('link', { name: 'shop' }).click();
  await page.reload();
  await expect(page.getByText('From chart shop 1.0.0 · revision 1')).toBeVisible();
  await expect(page.getByText('1 of 1 ready')).toBeVisible();
  await expect(page.getByRole('button', { name: /^(Reconcile|Pause)/ })).toHaveCount(0);
});
