import { deployment } from '#test/objects.ts';
import { refOf } from '#core/object/identity.ts';
import { EDIT_ROUTE, SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

/** Holds back each real write to a route until `release` is called. */
async function holdWrites(page, url) {
  const writes = { count: 0 };
  const released = new Promise((resolve) => (writes.release = resolve));
  await page.route(url, async (route) => {
    if (!route.request().postDataJSON().dryRun) {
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

test('the second click of a double click does nothing, though the button has changed @slow', async ({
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
