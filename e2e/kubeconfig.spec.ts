import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { clusterTools } from '#test/cluster-tools.ts';
import { configMap } from '#test/objects.ts';
import { listUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

test('an open page follows the kubeconfig @slow', async ({
  page,
  cluster,
  namespace,
  serveAnother,
}, testInfo) => {
  const kubeconfig = testInfo.outputPath('kubeconfig');
  copyFileSync(process.env.KADASTRE_E2E_KUBECONFIG!, kubeconfig);
  const { kubectl } = clusterTools(kubeconfig);
  const { context } = cluster.client;
  const address = (await serveAnother({ kubeconfig })) + listUrl(context, CONFIG_MAP, namespace);
  await page.goto(address);
  const picker = page.getByRole('button', { name: `Context: ${context}` });
  const main = page.getByRole('main');

  await kubectl(['config', 'set-context', 'staging', `--cluster=${context}`, `--user=${context}`]);
  await kubectl(['config', 'use-context', 'staging']);
  await picker.click();
  await expect(page.getByRole('option', { name: 'staging' })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(address);

  const { token } = await cluster.userWith([], namespace);
  const good = readFileSync(kubeconfig);
  await kubectl(['config', 'set-credentials', context, `--token=${token}`]);
  await expect(main).toContainText('cannot list');

  writeFileSync(kubeconfig, 'contexts: [');
  await expect(main).toContainText('Kadastre is using the last good kubeconfig.');
  writeFileSync(kubeconfig, good);
  await cluster.apply('test', configMap(namespace, {}, { name: 'made-later' }));
  await expect(main.getByRole('link', { name: 'made-later' })).toBeVisible();
  await expect(main).not.toContainText('last good kubeconfig');

  await kubectl(['config', 'delete-context', context]);
  await expect(main).toContainText(`“${context}” is no longer in your kubeconfig.`);
  await expect(page).toHaveURL(address);
});

test('a context named "" opens in the page @slow', async ({
  page,
  cluster,
  namespace,
  serveAnother,
}, testInfo) => {
  const kubeconfig = testInfo.outputPath('kubeconfig');
  const config = parse(readFileSync(process.env.KADASTRE_E2E_KUBECONFIG!, 'utf8'));
  const contexts = [{ name: '', context: { ...config.contexts[0].context, namespace } }];
  writeFileSync(kubeconfig, JSON.stringify({ ...config, contexts, 'current-context': '' }));
  await cluster.apply('test', configMap(namespace, { colour: 'teal' }, { name: 'seen' }));
  const origin = await serveAnother({ kubeconfig });

  await page.goto(origin);
  await expect(page.getByRole('button', { name: 'Context: (unnamed)' })).toBeVisible();
  await page.goto(origin + listUrl('(unnamed)', CONFIG_MAP, namespace));
  await page.getByRole('link', { name: 'seen' }).click();
  await page.reload();
  await expect(page.getByRole('main')).toContainText('teal');
});
