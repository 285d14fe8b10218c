import { refOf } from '#core/object/identity.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const open = (page, object, search = '') => page.goto(objectUrl('sandbox', refOf(object), 'events') + search);

async function takeAndApply(page) {
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('Nothing is written yet.')).toBeVisible();
  for (const take of await dialog.getByRole('button', { name: /^Take from/ }).all()) await take.click();
  await dialog.getByRole('button', { name: /^Apply to/ }).dblclick();
  await expect(dialog.getByRole('heading', { name: /^Applied/ })).toBeVisible();
  await dialog.getByRole('button', { name: 'Close' }).click();
}

async function choose(page, action) {
  await page.getByRole('button', { name: 'Actions' }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('an image is set, restarted from the palette, and rolled back past that restart', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const app = await cluster.apply('git', deployment(namespace, undefined, { paused: false, replicas: 0 }));
  const named = [`deployment/${app.metadata.name}`, '-n', namespace];
  const revisions = async () => (await kubectl(['rollout', 'history', ...named])).match(/^\d+/gm);
  await expect.poll(revisions).toEqual(['1']);
  await open(page, app);

  await choose(page, 'Set image…');
  await expect(page.getByRole('textbox', { name: 'api' })).toBeFocused();
  await page.keyboard.type('2\n');
  await takeAndApply(page);

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('option', { name: `Restart ${app.metadata.name}…` }).click();
  await takeAndApply(page);
  await expect.poll(revisions).toEqual(['1', '2', '3']);

  await choose(page, 'Roll back…');
  await expect(page.getByText('The same as now, but for a restart.')).toBeVisible();
  await expect(page.getByRole('radiogroup')).toContainText(/shop\/api:2.*shop\/api:1/);
  await page.getByRole('button', { name: 'Review revision 1…' }).click();
  await takeAndApply(page);
  await expect.poll(revisions).toEqual(['2', '3', '4']);
});

test('a scale under an autoscaler changes its limits instead', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const app = await cluster.apply('git', deployment(namespace, undefined, { replicas: 2 }));
  await kubectl(['autoscale', 'deployment', app.metadata.name, '-n', namespace, '--min=2', '--max=4']);
  await open(page, app, '?scale');
  await expect(page.getByText('keeps this between 2 and 4')).toBeVisible();
  await page.keyboard.type('6\n');
  await takeAndApply(page);
  const limits = 'jsonpath={..spec.minReplicas} {..spec.maxReplicas}';
  expect(await kubectl(['get', 'hpa', '-n', namespace, '-o', limits])).toBe('6 6');
});

test('a double click on Run now makes one Job', async ({ page, kubectl, namespace }) => {
  const flags = ['-n', namespace, '--image=report:1', '--schedule=0 0 1 1 *', '-o', 'json'];
  await open(page, JSON.parse(await kubectl(['create', 'cronjob', 'report', ...flags])), '?run');
  await expect(page.getByText('report: report:1')).toBeVisible();
  await page.getByRole('button', { name: 'Run now' }).dblclick();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await kubectl(['get', 'jobs', '-n', namespace, '-o', 'name'])).toMatch(
    /^job.batch\/report-manual-\w{5}\n$/,
  );
});
