import { addNamespace, readAgain, refTo, restore } from '#test/releases/objects.ts';
import { namespaceOf, recorded, RELEASES } from '#test/releases/recorded.ts';
import { test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

/** Runs in the page, before Kadastre has made a database of its own. */
async function fill([database, entries]) {
  const open = indexedDB.open(database);
  open.addEventListener('upgradeneeded', () => {
    const store = open.result.createObjectStore('records');
    for (const [key, value] of entries) store.put(value, key);
  });
  await new Promise((done) => open.addEventListener('success', done));
  open.result.close();
}

for (const release of RELEASES)
  test(`the draft of release ${release} opens, and its edit is undone`, async ({ page, editor, kubectl }) => {
    const { stored, ...databases } = recorded(release, 'browser');
    const [edited, drafted] = stored;
    const dataOf = async (object) => (await readAgain(kubectl, [object]))[0].data;
    await addNamespace(kubectl, namespaceOf(release));
    const withNewUids = await restore(kubectl, stored);
    for (const database of Object.entries(withNewUids(databases))) await page.evaluate(fill, database);

    await editor.open(refTo(drafted));
    await expect(editor.line('colour: blue')).toBeVisible();
    await editor
      .card('colour')
      .getByRole('button', { name: /^Take from/ })
      .click();
    await editor.apply();
    expect(await dataOf(drafted)).toEqual({ colour: 'blue', size: 'small' });

    await editor.open(refTo(edited));
    await editor.undoFromTimeline('Goes back to Helm.');
    expect(await dataOf(edited)).toEqual({ colour: 'red', size: 'small' });
    await editor.expectOwner('colour: red', 'Helm');
  });
