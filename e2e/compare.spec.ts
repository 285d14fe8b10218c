import { copyFileSync } from 'node:fs';
import { refOf } from '#core/object/identity.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { configMap } from '#test/objects.ts';
import { listUrl, objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

test('a value is brought across from a namesake, and the pickers stay on namesakes @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
  serveAnother,
}, testInfo) => {
  const { context } = cluster.client;
  const staging = await cluster.newNamespace();
  const ref = refOf(await cluster.apply('test', configMap(namespace, { size: 'small', mode: 'calm' })));
  const setOther = (data) => cluster.apply('test', configMap(staging, data, { name: ref.name }));
  await setOther({ size: 'large', mode: 'calm' });
  const dataIn = async (where) =>
    JSON.parse(await kubectl(['-n', where, 'get', 'configmap', ref.name, '-o', 'json'])).data;

  const kubeconfig = testInfo.outputPath('kubeconfig');
  copyFileSync(process.env.KADASTRE_E2E_KUBECONFIG!, kubeconfig);
  const second = ['second', `--cluster=${context}`, `--user=${context}`, `--namespace=${staging}`];
  await clusterTools(kubeconfig).kubectl(['config', 'set-context', ...second]);
  const origin = await serveAnother({ kubeconfig });
  await page.goto(origin + objectUrl(context, ref, 'owners'));

  await page.getByRole('link', { name: 'Compare' }).click();
  await page.getByRole('button', { name: staging, exact: true }).click();
  const differences = page.getByRole('region', { name: 'Differences' });
  await expect(differences).toContainText(`1 field differs from ${staging}`);
  await page.getByLabel('Other context').selectOption('second');
  await page.reload();
  await expect(differences).toContainText(`1 field differs from second/${staging}`);
  await setOther({ size: 'large', mode: 'wild', debug: 'all' });
  await expect(differences).toContainText('3 fields differ');

  for (const name of ['data.size', 'data.debug']) await page.getByRole('checkbox', { name }).check();
  await page.getByRole('button', { name: 'Bring 2 across…' }).click();
  const review = page.getByRole('dialog');
  await review.getByRole('button', { name: /^Take from/ }).click();
  await review.getByRole('button', { name: /^Apply to/ }).click();
  await expect(review).toContainText('Applied 2 changes');
  await review.getByRole('button', { name: 'Close' }).click();
  await expect(differences).toContainText('1 field differs');
  expect(await dataIn(namespace)).toEqual({ size: 'large', mode: 'calm', debug: 'all' });
  expect(await dataIn(staging)).toEqual({ size: 'large', mode: 'wild', debug: 'all' });

  async function pick(picker, name) {
    await page.getByRole('button', { name: `${picker}: ` }).click();
    await page.getByPlaceholder(`Find a ${picker.toLowerCase()}`).fill(name);
    await page.getByRole('option', { name, exact: true }).last().click();
  }
  const namesake = { ...ref, namespace: staging };
  await page.getByRole('link', { name: 'Owners' }).click();
  await pick('Namespace', staging);
  await expect(page).toHaveURL(origin + objectUrl(context, namesake, 'owners'));
  await pick('Namespace', 'default');
  await expect(page).toHaveURL(origin + listUrl(context, ref, 'default'));
  await page.goBack();
  await expect(page).toHaveURL(origin + objectUrl(context, namesake, 'owners'));

  await pick('Namespace', namespace);
  await pick('Context', 'second');
  await expect(page).toHaveURL(origin + objectUrl('second', ref, 'owners'));
  await pick('Context', context);
  await expect(page.getByRole('button', { name: `Context: ${context}` })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Owners' })).toBeVisible();
  await kubectl(['-n', namespace, 'delete', 'configmap', ref.name]);
  await expect(page.getByText('This object was deleted.')).toBeVisible();
  await pick('Context', 'second');
  await expect(page).toHaveURL(origin + objectUrl('second', namesake, 'owners'));
});
