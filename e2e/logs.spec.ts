import { readFile } from 'node:fs/promises';
import { refOf } from '#core/object/identity.ts';
import { LOG_RATE } from '#sandbox/nodes/log-script.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

async function saved(page) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download these lines' }).click(),
  ]);
  return (await readFile(await file.path(), 'utf8')).trimEnd().split('\n');
}

test('a log is followed through a lost socket, held still, searched and saved', async ({
  page,
  cluster,
  namespace,
}) => {
  const sockets = [];
  await page.routeWebSocket(/socket$/, (socket) => void sockets.push([socket, socket.connectToServer()]));
  const workload = deployment(namespace, undefined, { paused: false });
  workload.spec.template.metadata.annotations = { [LOG_RATE]: '100' };
  await page.goto(objectUrl(cluster.client.context, refOf(await cluster.apply('test', workload)), 'logs'));
  const log = page.getByRole('log');
  const newest = async () => Number(/.*#(\d+)/s.exec(await log.textContent())?.[1]);
  await expect.poll(newest, { timeout: 30_000 }).toBeGreaterThan(100);
  await expect(log.getByText('INFO').last()).toHaveAttribute('data-colour', 'green');

  const before = await newest();
  await Promise.all(sockets[0].map((end) => end.close()));
  await expect.poll(newest).toBeGreaterThan(before + 200);
  expect(sockets).toHaveLength(2);

  await log.hover();
  await page.mouse.wheel(0, -400);
  await expect(page.getByRole('button', { name: /new lines/ })).toBeVisible();
  const numbers = (await saved(page)).flatMap((line) => /#(\d+)/.exec(line)?.[1] ?? []).map(Number);
  expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));

  await page.getByRole('searchbox').fill(`#${numbers[3]} `);
  await page.getByRole('searchbox').press('Enter');
  await expect(log.locator('[aria-current] mark')).toBeInViewport();
  await page.getByLabel('Only matches').check();
  expect(await saved(page)).toEqual([expect.stringContaining(`#${numbers[3]} `)]);
  await expect(page).toHaveURL(/(?=.*follow=false)(?=.*filter=true)(?=.*q=%23)/);
});

test("a link opens a crashed container's previous run", async ({ page, cluster, namespace }) => {
  const containers = [
    { name: 'proxy', image: 'shop/proxy:1' },
    { name: 'api', image: 'shop/api:crash' },
  ];
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'api', namespace }, spec: { containers } };
  await page.goto(
    `${objectUrl(cluster.client.context, refOf(await cluster.apply('test', pod)), 'logs')}?container=api&previous`,
  );
  await expect(page.getByRole('log')).toContainText('made to crash');
  await page.getByLabel('Container', { exact: true }).selectOption('proxy');
  await expect(page.getByText('No previous run: api/proxy.')).toBeVisible();
  await page.getByLabel('Previous run').uncheck();
  await expect(page.getByRole('log')).toContainText('Starting');
});
