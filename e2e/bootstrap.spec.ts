import { CORE_VERSION, SAMPLE_CONFIG, stageMachine } from '#sandbox/samples/cluster-api-machine.ts';
import { objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const panelOf = (page) => page.getByRole('region', { name: 'Bootstrap' });

test("a Cluster leads to a stuck Machine, and on to its provider's broken rule", async ({
  page,
  cluster,
}) => {
  const edge = { apiVersion: CORE_VERSION, kind: 'Cluster', namespace: 'fleet', name: 'edge' };
  await page.goto(objectUrl(cluster.client.context, edge));
  await page.getByRole('link', { name: 'Bootstrap', exact: true }).click();
  const panel = panelOf(page);
  await expect(panel.getByRole('heading')).toHaveText('5 of 7 stuck');
  await expect(
    panel.getByRole('row', { name: /^edge-worker-2 Pass Pass Fail Waiting Waiting/ }),
  ).toContainText('Waiting for a join token');

  await panel.getByRole('link', { name: 'edge-legacy-0' }).click();
  await expect(panel.locator('[aria-current=step]')).toHaveText('Name and flag set');
  await panel.getByRole('alert').getByRole('link', { name: 'Open the CRD' }).click();
  await expect(panel.getByRole('row', { name: /^Fail/ }).getByRole('rowheader')).toHaveText([
    'done-flag',
    'template',
    'core-access',
  ]);

  await page.goto(
    objectUrl(cluster.client.context, {
      apiVersion: 'v1',
      kind: 'Secret',
      namespace: 'fleet',
      name: 'edge-worker-0',
    }),
  );
  await expect(page.getByRole('link', { name: 'Owners', exact: true })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Bootstrap', exact: true })).toHaveCount(0);
});

test('the steps follow the pause switch, and the controllers @slow', async ({ page, cluster, namespace }) => {
  const { client } = cluster;
  const type = { apiVersion: CORE_VERSION, kind: 'Cluster' };
  await cluster.apply('test', { ...type, metadata: { namespace, name: 'a' }, spec: {} });
  await page.goto(objectUrl(client.context, { ...type, namespace, name: 'a' }, 'bootstrap'));
  const panel = panelOf(page);
  await expect(panel).toContainText('No Machines');

  const machine = { namespace, name: 'worker', clusterName: 'a' };
  await stageMachine(client, { ...machine, upTo: 'own' });
  await expect(panel).toContainText('has no Secret yet');
  await page
    .getByRole('button', { name: /^(Pause|Stop)/ })
    .first()
    .click();
  await expect(panel).toContainText('Cluster a is paused.');
  await page.getByRole('button', { name: /^Resume/ }).click();
  await expect(panel).toContainText('has no Secret yet');

  await page.goto(objectUrl(client.context, { ...SAMPLE_CONFIG, namespace, name: 'worker' }, 'bootstrap'));
  await expect(panel.getByRole('heading')).toHaveText('Stuck at step 3 of 5');
  await stageMachine(client, { ...machine, upTo: 'update-machine' });
  await expect(panel.getByRole('heading')).toHaveText('Bootstrap data is ready');
});
