import { EDIT_ROUTE, SETTINGS, test } from './editor-fixtures.ts';
import { editorOn } from './editor-page.ts';
import { expect } from './fixtures.ts';

const expectKept = (page) => expect(page.getByText('Your draft is kept in this browser.')).toBeVisible();
const otherDrafts = (page) => page.getByRole('dialog', { name: 'Other drafts' });
const takeColour = (editor) =>
  editor
    .card('colour')
    .getByRole('button', { name: /^Take from/ })
    .click();

test('typing outlasts changes, a deletion, a reload and a replacement', async ({ page, editor, subject }) => {
  let received = '';
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => (received += payload)));
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size:', '  extra: x');
  for (const letter of 'abc') {
    await page.keyboard.type(letter);
    await subject.apply('other', { data: { above: letter } });
    await expect.poll(() => received).toContain(`above: ${letter}`);
  }
  await subject.run('delete', 'configmap/subject');
  await expect(page.getByText('This object was deleted.')).toBeVisible();
  await page.keyboard.type('d');
  await expect(editor.line('extra: xabcd')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(editor.line(/extra:\sx$/)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+z');

  await expectKept(page);
  await page.reload();
  await expect(page.getByText('This object was deleted.')).toBeVisible();
  await expect(editor.line('extra: xabcd')).toBeVisible();

  await subject.apply('helm', { data: { colour: 'green' } });
  await editor.review.getByRole('button', { name: 'Review against the current object' }).click();
  await editor.apply();
  expect(await subject.data()).toEqual({ colour: 'green', extra: 'xabcd' });
});

test('two tabs keep a draft each, and the second to apply is told @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await expectKept(page);

  const tab = await page.context().newPage();
  const second = editorOn(tab);
  await tab.goto(process.env.KADASTRE_E2E_LINK);
  await tab.waitForURL(/\/c\//);
  await tab.goto(page.url());
  await second.replace('red', 'green');
  await expectKept(tab);

  await page.reload();
  await takeColour(editor);
  await editor.apply();
  expect((await subject.data()).colour).toBe('blue');
  await tab.reload();
  await expect(second.card('colour')).toContainText('Now in the clusterblueYoursgreen');
});

test('a draft opens with an expired credential, and a newer record is left alone @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await page.getByRole('link', { name: 'ConfigMap', exact: true }).click();
  await page.getByRole('link', { name: 'subject' }).click();
  await expectKept(page);

  const error = { code: 'credentials', message: 'The credential has expired.' };
  await page.route('**/object?*', (route) => route.fulfill({ status: 401, json: { error } }));
  await page.reload();
  await expect(page.getByText(error.message)).toBeVisible();
  await expect(editor.line('colour: blue')).toBeVisible();
  await page.unroute('**/object?*');

  // An open editor could save its draft over the newer record.
  const address = page.url();
  await page.goto(new URL('/', address).href);
  await page.evaluate(async () => {
    const open = indexedDB.open('kadastre-drafts');
    await new Promise((done) => open.addEventListener('success', done));
    const transaction = open.result.transaction('records', 'readwrite');
    const cursor = transaction.objectStore('records').openCursor();
    cursor.addEventListener('success', () => cursor.result.update({ version: 2 }));
    await new Promise((done) => transaction.addEventListener('complete', done));
  });
  await page.goto(address);
  await editor.replace('red', 'pink');
  await expectKept(page);
  await page.reload();
  await expect(editor.line('colour: pink')).toBeVisible();
  await expect(page.getByText('Left untouched: 1 draft')).toBeVisible();
});

test('after a lost reply, the object tells whether it was written @slow', async ({
  page,
  editor,
  subject,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/);
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await takeColour(editor);
  await page.route(EDIT_ROUTE, (route) => route.abort(), { times: 1 });
  await editor.applyButton.click();
  await expect(editor.review).toContainText(/not confirmed.*is without your change/);

  await expect(editor.applyButton).toBeEnabled();
  await page.route(EDIT_ROUTE, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await editor.apply();
  await expect(page.getByRole('complementary', { name: 'Written' })).toContainText(
    'the object has your change',
  );
  expect((await subject.data()).colour).toBe('blue');
});

test('undo is reviewed, keeps later changes, and gives the field back', async ({ page, editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await takeColour(editor);
  await editor.apply();
  await expect(
    page.getByRole('complementary', { name: 'Written' }).getByRole('button', { name: 'Undo' }),
  ).toBeEnabled();

  await subject.apply('other', { data: { later: 'stays' } });
  await page.reload();
  await editor.undoFromTimeline('Goes back to Helm.');
  expect(await subject.data()).toEqual({ ...SETTINGS.data, later: 'stays' });
  await editor.expectOwner('colour: red', 'Helm');
});

test('a closed tab’s draft can be opened, and the present one is kept @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await expectKept(page);
  const tab = await page.context().newPage();
  await tab.goto(process.env.KADASTRE_E2E_LINK);
  await tab.waitForURL(/\/c\//);
  await tab.goto(page.url());
  await editorOn(tab).replace('red', 'green');
  await expectKept(tab);
  await tab.getByRole('button', { name: '1 other draft' }).click();
  await expect(tab.getByRole('button', { name: 'In use in another tab' })).toBeDisabled();
  await tab.close();

  await page.reload();
  for (const colour of ['green', 'blue']) {
    await page.getByRole('button', { name: '1 other draft' }).click();
    await expect(otherDrafts(page)).toContainText(`colour: ${colour}`);
    await otherDrafts(page).getByRole('button', { name: 'Open' }).click();
    await expect(editor.line(`colour: ${colour}`)).toBeVisible();
  }
});

test('a deleted object’s draft is offered on its successor, and not opened @slow', async ({
  page,
  editor,
  subject,
}) => {
  const ref = await subject.apply('helm', SETTINGS);
  await editor.open(ref);
  await editor.replace('red', 'blue');
  await expectKept(page);
  await subject.run('delete', 'configmap/subject');
  await subject.apply('helm', { data: { colour: 'green' } });

  await editor.open(ref);
  await expect(editor.line('colour: green')).toBeVisible();
  await expect(editor.review).toBeHidden();
  await page.getByRole('button', { name: '1 draft of a deleted object' }).click();
  await otherDrafts(page).getByRole('button', { name: 'Open' }).click();
  await expect(editor.line('colour: blue')).toBeVisible();
  await expect(editor.review).toContainText('This object was replaced.');
});
