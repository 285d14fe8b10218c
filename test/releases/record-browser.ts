import assert from 'node:assert';
import { chromium } from '@playwright/test';
import { SANDBOX_CONTEXT } from '#sandbox/control-plane/kubeconfig.ts';
import { until } from '#sandbox/until.ts';
import { findChromium } from '#test/chromium.ts';
import { objectUrl } from '#web/api/links.ts';
import { editorOn } from '../../e2e/editor-page.ts';
import { applyAs, configMap, readAgain, refTo } from './objects.ts';

/** Runs in the page. Gives the entries of a database as pairs of key and value. */
async function entriesOf(database: string) {
  const open = indexedDB.open(database);
  await new Promise((done) => open.addEventListener('success', done));
  const transaction = open.result.transaction('records');
  const store = transaction.objectStore('records');
  const [keys, values] = [store.getAllKeys(), store.getAll()];
  await new Promise((done) => transaction.addEventListener('complete', done));
  return keys.result.map((key, index) => [key, values.result[index]]);
}

/** In two ConfigMaps of Helm's, changes the colour from red to blue: one edit is applied, and one stays a draft. */
export async function recordBrowser({ link, cluster: { kubectl }, namespace }) {
  const objects = ['edited', 'drafted'].map((name) =>
    configMap(namespace, name, { colour: 'red', size: 'small' }),
  );
  await applyAs(kubectl, 'helm', objects);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });
  try {
    const page = await (await browser.newContext({ viewport: { width: 1440, height: 860 } })).newPage();
    const editor = editorOn(page);
    const entries = (database) => page.evaluate(entriesOf, database);
    await page.addInitScript(() => localStorage.setItem('kadastre.guide-dismissed', 'true'));
    const open = (object) => page.goto(new URL(objectUrl(SANDBOX_CONTEXT, refTo(object)), link).href);
    page.setDefaultTimeout(90_000);
    await page.goto(link);
    await page.waitForURL(/\/c\//);

    await open(objects[0]);
    await editor.replace('red', 'blue');
    await editor
      .card('colour')
      .getByRole('button', { name: /^Take from/ })
      .click();
    await editor.applyButton.click();
    await editor.review.waitFor({ state: 'hidden' });
    await until('the history entry', async () => assert.equal((await entries('kadastre-edits')).length, 1));

    await open(objects[1]);
    await editor.replace('red', 'blue');
    await page.getByText('Your draft is kept in this browser.').waitFor();
    return {
      stored: await readAgain(kubectl, objects),
      'kadastre-drafts': await entries('kadastre-drafts'),
      'kadastre-edits': await entries('kadastre-edits'),
    };
  } finally {
    await browser.close();
  }
}
