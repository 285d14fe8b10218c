import { AxeBuilder } from '@axe-core/playwright';
import { refOf } from '#core/object/identity.ts';
import { hasControllers } from '#test/binaries.ts';
import { deployment } from '#test/objects.ts';
import { listUrl, objectUrl } from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

test.skip(!hasControllers, 'This sandbox has no controller manager.');

test('the Summary follows a workload into an OOM kill, and leads to the limit that cures it', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const container = { name: 'api', image: 'shop/api:1', resources: { limits: { memory: '256Mi' } } };
  const ref = refOf(await cluster.apply('helm', deployment(namespace, [container], { paused: false })));
  await page.goto(listUrl('sandbox', ref, namespace));
  await page.getByRole('link', { name: ref.name }).click();
  const health = page.getByRole('region', { name: 'Health' });
  await expect(health).toContainText('Healthy.');

  await kubectl(['set', 'image', '-n', namespace, `deploy/${ref.name}`, 'api=shop/api:oom']);
  await expect(health).toContainText(/api was killed for using over 256Mi.*1 of 2 Pods/);
  await expect(page.getByRole('link', { name: 'Crashing' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Pods' }).getByRole('row')).toContainText([
    'Pod',
    'Crashing',
    'Earlier template',
  ]);
  await expect(page.getByRole('region', { name: 'Recent events' })).toContainText('Back-off restarting');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  // What is typed shows where the cursor was put: at the end of the limit's line.
  await page.getByRole('link', { name: '256Mi limit' }).click();
  const editor = editorOn(page);
  await expect(editor.root.getByRole('textbox')).toBeFocused();
  for (const _ of '256Mi') await page.keyboard.press('Shift+ArrowLeft');
  await editor.paste('512Mi');
  await editor.card('memory').getByRole('button', { name: /^Take/ }).click();
  await editor.apply();
  await page.getByRole('link', { name: 'Summary', exact: true }).click();
  await expect(health).toContainText('Healthy.');
  await expect(page.getByRole('link', { name: 'Crashing' })).toBeHidden();
});

test("Scheduling leads with the scheduler's verdict, for a workload and for its Pod", async ({
  page,
  cluster,
  namespace,
}) => {
  const container = { name: 'api', image: 'shop/api:1', resources: { requests: { cpu: '1000' } } };
  const app = await cluster.apply('helm', deployment(namespace, [container], { paused: false }));
  await page.goto(objectUrl('sandbox', refOf(app), 'scheduling'));
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/has not placed 1 Pod.*2 lack CPU/);

  await page.getByRole('link', { name: 'Open the Pod' }).click();
  await page.getByRole('link', { name: 'Why?' }).click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    /has not placed this Pod.*2 lack CPU/,
  );
});
