import { SANDBOX_CONTEXT } from '#sandbox/control-plane/kubeconfig.ts';
import { objectUrl } from '#web/api/links.ts';
import { EDIT_ROUTE, SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const deployment = (namespace, name, container, { replicas = 1, volumes = [] } = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name, image: 'app:1', ...container }], volumes },
    },
  },
});
const envOf = (key) => ({ env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'subject', key } } }] });

test('the graph folds many Pods, marks what is missing, and leads on by keyboard', async ({
  page,
  cluster,
  namespace,
  subject,
}) => {
  await subject.apply('helm', SETTINGS);
  const web = deployment(
    namespace,
    'web',
    { ...envOf('colour'), envFrom: [{ secretRef: { name: 'gone' } }] },
    { replicas: 5 },
  );
  await cluster.apply('helm', web);
  await expect
    .poll(async () => (await subject.run('get', 'pods', '-o', 'name')).match(/web-/g)?.length)
    .toBe(5);
  await page.goto(objectUrl(SANDBOX_CONTEXT, { ...web, ...web.metadata }, 'related'));

  const graph = page.getByRole('region', { name: 'Related objects' });
  await expect(graph.getByRole('link', { name: /^Secret gone Missing/ })).toBeVisible();
  await expect(graph.getByRole('link', { name: /^Pod / })).toHaveCount(3);
  await graph.getByRole('button', { name: /^2 more Pods/ }).press('Enter');
  await expect(graph.getByRole('link', { name: /^Pod / })).toHaveCount(5);
  for (let count = 0; count < 3; count++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page
    .getByRole('link', { name: 'Related', exact: true })
    .and(page.locator('[href*=ConfigMap]'))
    .click();
  await expect(graph.getByRole('link', { name: /^Deployment web .*env/ })).toBeVisible();
});

test('Apply and restart restarts those who would not see the change, and only once it has landed', async ({
  page,
  editor,
  cluster,
  namespace,
  subject,
}) => {
  const ref = await subject.apply('helm', SETTINGS);
  const volumes = [{ name: 'files', configMap: { name: 'subject' } }];
  const mount = (rest) => ({ volumeMounts: [{ name: 'files', mountPath: '/etc/app', ...rest }] });
  await Promise.all(
    [
      deployment(namespace, 'by-env', envOf('colour')),
      deployment(namespace, 'by-file', mount({ subPath: 'colour' }), { volumes }),
      deployment(namespace, 'by-volume', mount({}), { volumes }),
      deployment(namespace, 'other-key', envOf('size')),
    ].map((each) => cluster.apply('helm', each)),
  );
  const restarted = async () =>
    JSON.parse(await subject.run('get', 'deployments', '-o', 'json'))
      .items.filter(({ spec }) => spec.template.metadata.annotations)
      .map(({ metadata }) => metadata.name);

  await editor.open(ref);
  await editor.replace('red', 'blue');
  await expect(editor.review.getByRole('region', { name: 'Used by' }).getByRole('article')).toHaveText([
    /by-env Only after a restart.*colour through env/,
    /by-file Only after a restart.*colour through subPath/,
    /by-volume After a delay/,
    /other-key Not affected/,
  ]);

  await editor.review.getByRole('button', { name: 'Take from helm' }).click();
  const button = editor.review.getByRole('button', { name: 'Apply and restart 2 workloads' });
  const dialog = page.getByRole('dialog', { name: /^Restart/ });
  const refusal = { status: 403, json: { error: { code: 'forbidden', message: 'Refused by the test.' } } };
  await page.route(EDIT_ROUTE, (route) =>
    route.request().postDataJSON().dryRun ? route.continue() : route.fulfill(refusal),
  );
  await button.click();
  await expect(editor.review).toContainText('Refused by the test.');
  await expect(dialog).toBeHidden();
  await page.unroute(EDIT_ROUTE);

  await button.dblclick();
  const apply = dialog.getByRole('button', { name: 'Apply to 2 objects' });
  await expect(apply).toBeVisible();
  expect([(await subject.data()).colour, await restarted()]).toEqual(['blue', []]);
  await apply.click();
  await expect(dialog.getByRole('listitem')).toHaveText([/by-env.*Changed/, /by-file.*Changed/]);
  expect(await restarted()).toEqual(['by-env', 'by-file']);
});
