import { SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

test('keys typed before the palette has loaded reach it, and not the editor', async ({
  page,
  editor,
  subject,
}) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/app-palette-*.js', (route) => released.then(() => route.continue()));
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.goTo('colour: red');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('shop/che');
  await expect(page.getByText('Searching…')).toBeVisible();
  release();
  await expect(page.getByRole('option', { name: /^checkout Deployment · shop/ })).toBeVisible();
  await page.keyboard.type('ckout');
  await expect(page.getByRole('combobox', { name: 'Go to' })).toHaveValue('shop/checkout');

  await page.keyboard.press('Escape');
  await expect(editor.root.getByRole('textbox')).toBeFocused();
  await expect(editor.line('colour:')).toHaveText('colour: red');
});
