import { test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const MARKER = 'marker7f3a9c';
const SECRET = { kind: 'Secret', data: { binary: '//4A', other: btoa('unasked'), token: btoa(MARKER) } };

async function expectNotStored(page) {
  const stored = JSON.stringify([
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => [Object.entries(sessionStorage), history.state, location.href, document.title]),
  ]);
  expect(stored).not.toContain(MARKER);
  expect(stored).not.toContain(btoa(MARKER));
  return stored;
}

test('a value is shown only on request, edited as text, and never stored', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SECRET));
  const button = (name) => page.getByRole('button', { name, exact: true });
  await expect(button('Reveal token')).toBeVisible();
  expect(await page.content()).not.toMatch(new RegExp(`${MARKER}|${btoa(MARKER)}`));

  await button('Reveal token').click();
  await expect(editor.line(`token: ${MARKER}`)).toBeVisible();
  await expect(editor.line('other: <hidden>')).toBeVisible();
  await expect(editor.review).toBeHidden();
  await button('Hide token').click();
  await expect(editor.line('token: <hidden>')).toBeVisible();
  await editor.goTo('other:');
  await page.keyboard.press('ControlOrMeta+z');
  await button('Reveal binary').click();
  await expect(editor.line('binary: //4A')).toBeVisible();
  expect(await page.content()).not.toContain(MARKER);

  await expect(button('Hide binary')).toBeVisible();
  await editor.goTo('token:');
  await page.keyboard.press('Alt+r');
  await expect(button('Hide token')).toBeVisible();
  await editor.goTo(MARKER);
  await page.keyboard.type('-new');
  await expect(editor.review).toContainText('Review 1 change');
  await expect(editor.review).not.toContainText(MARKER);
  await page.getByRole('link', { name: 'Secret', exact: true }).click();
  await button('Keep editing').click();
  await expectNotStored(page);

  await editor.card('token').getByRole('button', { name: 'Take from Helm' }).click();
  await editor.apply();
  expect(await subject.data('secret')).toEqual({ ...SECRET.data, token: btoa(`${MARKER}-new`) });
  await expect(editor.line('token: <hidden>')).toBeVisible();
  await expect(button('Undo')).toHaveAccessibleDescription(/hidden value cannot be undone/);
  expect(await expectNotStored(page), 'the search reaches the history').toContain('data.token');
});

test('a word typed over <hidden> is questioned, and a value that was only revealed stays rotated', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SECRET));
  await page.getByRole('button', { name: 'Reveal token' }).click();
  await expect(editor.line(`token: ${MARKER}`)).toBeVisible();
  await editor.replace('other: <hidden>', 'other: postgres');
  await expect(editor.card('other')).toContainText('decodes to binary');
  await expect(editor.applyButton).toBeDisabled();
  await editor.card('other').getByRole('button', { name: 'Store as typed' }).click();
  await expect(editor.review).toContainText('Review 1 change');

  await subject.run('patch', 'secret', 'subject', '-p', JSON.stringify({ stringData: { token: 'rotated' } }));
  await editor.card('other').getByRole('button', { name: 'Use mine' }).click();
  await editor.card('other').getByRole('button', { name: 'Take from Helm' }).click();
  await editor.apply();
  expect(await subject.data('secret')).toEqual({
    ...SECRET.data,
    other: btoa('postgres'),
    token: btoa('rotated'),
  });
});
