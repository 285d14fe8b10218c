import { deployment } from '#test/objects.ts';
import { refOf } from '#core/object/identity.ts';
import { createUrl } from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { EDIT_ROUTE, SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

/** Holds back each real write to a route until `release` is called. */
async function holdWrites(page, url) {
  const writes = { count: 0 };
  const released = new Promise((resolve) => (writes.release = resolve));
  await page.route(url, async (route) => {
    if (!route.request().postDataJSON()?.dryRun) {
      writes.count++;
      await released;
    }
    await route.continue();
  });
  return writes;
}

async function applyAndLeave({ page, editor, subject }) {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size: small', '  extra: typed');
  const writes = await holdWrites(page, EDIT_ROUTE);
  await expect(editor.applyButton).toBeEnabled();
  await editor.applyButton.dblclick();
  await page.getByRole('link', { name: 'Secrets' }).click();
  await expect(editor.root).toBeHidden();
  return writes;
}

const toasts = (page) => page.getByRole('region', { name: /^Notifications/ });

test('an edit that lands after the user left is told once, leaves no draft, and can be undone', async ({
  page,
  editor,
  subject,
}) => {
  const writes = await applyAndLeave({ page, editor, subject });
  writes.release();
  await expect(toasts(page)).toContainText(/Applied 1 change to ConfigMap .*subject/);
  await toasts(page).getByRole('button', { name: 'Open' }).click();
  const undo = page.getByRole('complementary', { name: 'Written' }).getByRole('button', { name: 'Undo' });
  await expect(undo).toBeEnabled();
  expect(writes.count).toBe(1);
  await undo.click();
  await editor.apply();
  expect(await subject.data()).toEqual(SETTINGS.data);
});

test('an editor that opens during a write takes it up @slow', async ({ page, editor, subject }) => {
  const writes = await applyAndLeave({ page, editor, subject });
  await page.goBack();
  await expect(editor.review).toContainText('Writing to sandbox');
  writes.release();
  await expect(page.getByRole('complementary', { name: 'Written' })).toContainText('Applied 1 change');
});

test('an edit that fails after the user left is told, with a way back @slow', async ({
  page,
  editor,
  subject,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 4/);
  const writes = await applyAndLeave({ page, editor, subject });
  await subject.apply('helm', { data: { ...SETTINGS.data, extra: 'theirs' } });
  writes.release();
  await expect(toasts(page)).toContainText(/Could not apply your edit to ConfigMap .*subject/);
  await toasts(page).getByRole('button', { name: 'Go back' }).click();
  await expect(editor.review).toContainText('Nothing was written.');
  await expect(editor.line('extra: typed')).toBeVisible();
});

test('a Secret’s draft is still there if its write fails after the user left @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', { kind: 'Secret', data: { user: btoa('first') } }));
  await editor.addLineAfter('user:', 'stringData: { extra: typed }');
  const writes = await holdWrites(page, EDIT_ROUTE);
  await editor.applyButton.click();
  await page.getByRole('link', { name: 'ConfigMaps' }).click();
  await expect(editor.root).toBeHidden();
  await subject.apply('helm', { kind: 'Secret', data: { user: btoa('first'), extra: btoa('theirs') } });
  writes.release();
  await toasts(page).getByRole('button', { name: 'Go back' }).click();
  await expect(editor.review).toContainText('Nothing was written.');
  await expect(editor.line('extra: typed')).toBeVisible();
});

test('a new Secret is asked about its base64, and is created once though the user left and came back @slow', async ({
  page,
  subject,
  namespace,
}) => {
  await page.goto(createUrl('sandbox', { apiVersion: 'v1', kind: 'Secret' }, namespace));
  const editor = editorOn(page, 'Manifest of the new Secret');
  await editor.goTo('kind:');
  await page.keyboard.press('ControlOrMeta+a');
  await editor.paste(
    'apiVersion: v1\nkind: Secret\nmetadata: { generateName: db- }\ndata: { user: postgres, key: //4A }',
  );
  // In a text, a held Enter goes on adding lines.
  for (let count = 0; count < 3; count++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(editor.root.locator('.view-line')).toHaveCount(7);
  const create = page.getByRole('button', { name: 'Create in sandbox' });
  await create.click();
  await page
    .getByRole('article', { name: 'data.user' })
    .getByRole('button', { name: 'Store as typed' })
    .click();
  await page.getByRole('article', { name: 'data.key' }).getByRole('button', { name: 'It is base64' }).click();
  await expect(page.getByText('Not created.')).toBeHidden();

  const writes = await holdWrites(page, '**/object/create*');
  await create.click();
  await page.getByRole('link', { name: 'ConfigMaps' }).click();
  await expect(editor.root).toBeHidden();
  await page.goBack();
  await expect(create).toHaveAttribute('aria-busy', 'true');
  writes.release();
  await expect(page.getByRole('heading', { name: /^db-\w{5}$/ })).toBeVisible();
  const { items } = JSON.parse(await subject.run('get', 'secrets', '-o', 'json'));
  expect(items.map(({ data }) => data)).toEqual([{ user: btoa('postgres'), key: '//4A' }]);
});

test('a delete that fails after its dialog was closed is told @slow', async ({
  page,
  editor,
  subject,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 4/);
  await editor.open(await subject.apply('helm', SETTINGS));
  const writes = await holdWrites(page, '**/object/delete?*');
  await page.getByRole('button', { name: 'Delete…' }).dblclick({ delay: 50 });
  await page.getByRole('button', { name: 'Delete from sandbox' }).click();
  await page.keyboard.press('Escape');
  await subject.run('delete', 'configmap', 'subject');
  await subject.apply('helm', SETTINGS);
  writes.release();
  await expect(toasts(page)).toContainText('Could not delete ConfigMap');
});

test('a double click does not undo a pause, and a resume that was left unsent is told @slow', async ({
  page,
  editor,
  cluster,
  namespace,
}) => {
  const cronJob = {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { namespace, name: 'yearly' },
    spec: {
      schedule: '0 0 1 1 *',
      jobTemplate: {
        spec: { template: { spec: { ...deployment(namespace).spec.template.spec, restartPolicy: 'Never' } } },
      },
    },
  };
  await editor.open(refOf(await cluster.apply('helm', cronJob)));
  await page.getByRole('button', { name: /^Pause this/ }).click();
  const resume = page.getByRole('button', { name: /^Resume this/ });
  await expect(resume).toBeEnabled();
  await resume.dispatchEvent('click', { detail: 2 });
  expect(await resume.getAttribute('aria-disabled')).toBeNull();

  const previews = await holdWrites(page, '**/object/resumption?*');
  await resume.click();
  await page.getByRole('link', { name: 'Secrets' }).click();
  await expect(editor.root).toBeHidden();
  previews.release();
  await expect(toasts(page)).toContainText('was not resumed');
});

test('a draft says that the object has moved, and exports it as it is @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size: small', '  extra: typed');
  await subject.apply('helm', { data: { ...SETTINGS.data, colour: 'green' } });
  const notice = page.getByText('The cluster has a newer version.');
  await expect(notice).toBeVisible();
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'Copy manifest' }).click();
  await expect(toasts(page)).toContainText('Copied the manifest.');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/colour: green.*extra: typed/s);

  await page.getByRole('button', { name: 'Update the text' }).click();
  await expect(editor.line('colour: green')).toBeVisible();
  await expect(editor.line('extra: typed')).toBeVisible();
  await expect(notice).toBeHidden();
});
