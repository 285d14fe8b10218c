import { refOf } from '#core/object/identity.ts';
import { installChart } from '#test/helm.ts';
import { configMap, deployment } from '#test/objects.ts';
import { pageUrl, timelineUrl } from '#web/api/links.ts';
import { SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const rowsOn = (page) => page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
const rowWith = (page, text) => rowsOn(page).filter({ hasText: text });

async function takeAndApply(page, reason = '') {
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('Nothing is written yet.')).toBeVisible();
  for (const take of await dialog.getByRole('button', { name: /^Take from/ }).all()) await take.click();
  await dialog.getByRole('textbox', { name: 'Reason' }).fill(reason);
  await dialog.getByRole('button', { name: /^Apply to/ }).dblclick();
  await expect(dialog.getByRole('heading', { name: /^Applied/ })).toBeVisible();
  await dialog.getByRole('button', { name: 'Close' }).click();
}

test('another’s change appears live, shows on its line, and is reverted without a later one', async ({
  page,
  editor,
  subject,
}) => {
  const ref = await subject.apply('helm', SETTINGS);
  await page.goto(timelineUrl('sandbox', ref));
  await expect(rowWith(page, 'Not recorded')).toBeVisible();

  await subject.apply('<b>ci</b>', { data: { colour: '<i>blue</i>' } });
  const change = rowWith(page, '+ data.colour: <i>blue</i>');
  await expect(change).toContainText('<b>ci</b>');
  await expect(change).toContainText('- data.colour: red');
  await subject.apply('other', { data: { size: 'large' } });
  await expect(rowsOn(page).first()).toContainText('+ data.size: large');

  await page.getByRole('toolbar', { name: '<b>ci</b>' }).getByRole('button').press('Enter');
  await expect(change).toBeFocused();
  await change.getByRole('button', { name: 'Revert…' }).press('Enter');
  await takeAndApply(page, 'blue is <b>wrong</b>');
  expect(await subject.data()).toEqual({ colour: 'red', size: 'large' });
  const own = rowWith(page, '+ data.colour: red');
  await expect(own.filter({ hasText: 'reverted <b>ci</b>’s change' })).toContainText('Undo');
  await expect(own).toContainText('blue is <b>wrong</b>');
  await expect(rowWith(page, '- data.colour: <i>blue</i>')).toHaveCount(1);

  // The field has changed again since this entry, so a revert must not pass over that unasked.
  await subject.apply('third', { data: { size: 'huge' } });
  await rowWith(page, '+ data.size: large').getByRole('button', { name: 'Revert…' }).click();
  await expect(page.getByRole('dialog')).toContainText('huge');
  await expect(page.getByRole('dialog').getByRole('button', { name: /^Apply/ })).toBeDisabled();
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Manifest', exact: true }).click();
  await (await editor.gutterAt('size: huge')).hover();
  await expect(page.getByRole('tooltip')).toContainText(/large → huge.*third.*small → large.*other/);
  await editor.line('colour: red').getByText('red').hover();
  await expect(page.getByText('<b>ci</b>: red → <i>blue</i>')).toBeVisible();
});

test('a revision from before the recording is rolled back to', async ({
  page,
  cluster,
  kubectl,
  namespace,
}) => {
  const app = await cluster.apply('git', deployment(namespace, undefined, { paused: false, replicas: 0 }));
  const named = [`deployment/${app.metadata.name}`, '-n', namespace];
  const revisions = async () => (await kubectl(['rollout', 'history', ...named])).match(/^\d+/gm);
  await expect.poll(revisions).toEqual(['1']);
  await kubectl(['set', 'image', ...named, 'api=broken']);
  await expect.poll(revisions).toEqual(['1', '2']);

  await page.goto(timelineUrl('sandbox', refOf(app)));
  await expect(rowWith(page, 'revision 2')).toContainText('image: broken');
  await expect(page.getByRole('button', { name: /^Roll back/ })).toHaveText(['Roll back to 1…']);
  await page.getByRole('button', { name: 'Roll back to 1…' }).click();
  await takeAndApply(page);
  await expect.poll(revisions).toEqual(['2', '3']);
});

test('a namespace is recorded on request, and its filters are in the URL', async ({
  page,
  subject,
  namespace,
}) => {
  await subject.apply('helm', SETTINGS);
  await subject.apply('helm', { kind: 'Secret', stringData: { token: 'first-value' } });
  await page.goto(pageUrl('sandbox', 'timeline', namespace));
  await page.getByRole('button', { name: 'Record', exact: true }).click();
  const stop = page.getByRole('button', { name: 'Stop recording' });
  await expect(stop).toBeVisible();

  await subject.apply('ci', { data: { colour: 'blue' } });
  await subject.apply('vault', { kind: 'Secret', stringData: { token: 'second-value' } });
  const [colour, token] = [rowWith(page, '+ data.colour: blue'), rowWith(page, 'data.token: changed')];
  await expect(colour).toContainText('subject ConfigMap ci');
  await expect(token.getByRole('button')).toHaveCount(0);
  await expect(token).toBeVisible();

  await page.getByRole('combobox', { name: 'Manager' }).selectOption('ci');
  await expect(token).toBeHidden();
  await page.reload();
  await expect(colour).toBeVisible();
  await expect(token).toBeHidden();
  await page.getByRole('combobox', { name: 'Manager' }).selectOption('');
  await page.getByRole('textbox', { name: 'Field' }).fill('token');
  await expect(colour).toBeHidden();
  await expect(token).toBeVisible();

  await stop.click();
  await expect(page.getByRole('button', { name: 'Record', exact: true })).toBeVisible();
});

test('an object is set back to a Helm revision, and keeps its timeline once deleted', async ({
  page,
  kubectl,
  namespace,
}) => {
  const chart = (data) => [configMap(namespace, data, { name: 'settings' })];
  const { upgrade } = await installChart(
    process.env.KADASTRE_E2E_KUBECONFIG,
    namespace,
    chart({ colour: 'red' }),
  );
  await upgrade([], chart({ colour: 'green', size: 'large' }));
  await upgrade([], chart({ colour: 'blue', size: 'large' }));
  const ref = refOf(chart({})[0]);
  const named = ['configmap', ref.name, '-n', namespace];

  await page.goto(timelineUrl('sandbox', ref));
  await expect(page.getByRole('button', { name: /^Roll back/ })).toHaveText([/revision 2…/, /revision 1…/]);
  await page.getByRole('button', { name: 'Roll back to Helm revision 1…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Only this object is set back.');
  await takeAndApply(page);
  expect(JSON.parse(await kubectl(['get', ...named, '-o', 'json'])).data).toEqual({ colour: 'red' });

  await kubectl(['delete', ...named]);
  await expect(rowWith(page, 'deleted it')).toBeVisible();
  await page.reload();
  await expect(rowWith(page, '+ data.colour: red')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Revert…' })).toHaveCount(0);
  await page.goto(timelineUrl('sandbox', { ...ref, name: 'never' }));
  await expect(page.getByText('No change of it was recorded.')).toBeVisible();
});

test('older entries are read on request, or for a link to one', async ({ page, cluster, subject }) => {
  const ref = await subject.apply('helm', SETTINGS);
  await page.goto(timelineUrl('sandbox', ref));
  await expect(rowWith(page, 'Not recorded')).toBeVisible();
  await subject.apply('first', { data: { colour: 'first' } });
  await page.getByRole('toolbar', { name: 'first' }).getByRole('button').click();
  const link = page.url();
  await page.goto('about:blank');
  for (let step = 0; step < 205; step++)
    await cluster.apply('ci', configMap(ref.namespace, { step: `${step}` }, { name: ref.name }));

  await page.goto(timelineUrl('sandbox', ref));
  await expect(rowsOn(page).first()).toContainText('204');
  for (let step = 0; step < 4; step++) await page.getByRole('button', { name: /^Show more changes/ }).click();
  await expect(rowsOn(page)).toHaveCount(200);
  await page.getByRole('button', { name: 'Read older changes' }).click();
  await expect(rowWith(page, '+ data.colour: first')).toBeVisible();

  const marks = page.getByRole('toolbar', { name: 'ci' }).getByRole('button');
  await marks.nth(1).press('ArrowRight');
  await expect(marks.nth(2)).toBeFocused();

  await page.goto(link);
  await expect(rowWith(page, '+ data.colour: first')).toBeFocused();
});
