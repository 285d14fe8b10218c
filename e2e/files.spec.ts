import { test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';

const CONF = 'workers 1;\nevents {}\nhttp {\n  listen 80;\n  root /srv;\n  gzip off;\n}\n';

test('a file merges by line, and a clash is about its own lines @slow', async ({ editor, subject }) => {
  await editor.open(await subject.apply('kadastre-edit', { data: { conf: CONF } }));
  await editor.replace('1;', '4;');
  await editor.replace('80;', '8080;');
  await editor.expectOwner('listen 8080', 'your change');
  await editor.expectOwner('root /srv', expect.stringMatching(/^Kadastre/));

  const theirs = CONF.replace('off', 'on');
  await subject.apply('kadastre-edit', { data: { conf: theirs.replace('80', '443') } });
  await expect(editor.card('conf').locator('pre')).toHaveText(['listen 443;', 'listen 8080;']);
  await editor.card('conf').getByRole('button', { name: 'Use theirs' }).click();
  await expect(editor.line('listen 443')).toBeVisible();

  const latest = theirs.replace('80', '443').replace('events {}', 'user www;');
  await subject.apply('kadastre-edit', { data: { conf: latest } });
  await expect(editor.card('conf')).toContainText('user www;');
  await editor.apply();
  expect((await subject.data()).conf).toBe(latest.replace('workers 1', 'workers 4'));
});

test('CRLF is edited as lines, and a change in minified JSON is picked out @slow', async ({
  page,
  editor,
  subject,
}) => {
  const ini = '[server]\r\n  port=80\r\nold=1\r\n\r\npath="C:\\app" \r\n';
  const json = JSON.stringify({ hosts: Array(40).fill('db.example.org'), retries: 3 });
  await editor.open(await subject.apply('kadastre-edit', { data: { ini, json } }));
  await editor.replace('80\\r\\n\\', '81\\r\\n\\');
  await editor.goTo('old=1');
  await page.keyboard.press('ControlOrMeta+Shift+K');
  await expect(editor.line('old=1')).toBeHidden();
  // With Shift held, the letter can arrive in either case.
  await page.keyboard.press('ControlOrMeta+Shift+k');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByRole('dialog')).toBeHidden();
  await editor.goTo('json:');
  for (let count = 0; count < 3; count++) await page.keyboard.press('Backspace');
  await editor.paste("5}'");
  await expect(editor.card('json').locator('mark')).toHaveText(['3', '5']);
  await editor.apply();
  expect(await subject.data()).toEqual({
    ini: ini.replace('80', '81').replace('old=1\r\n', ''),
    json: json.replace(':3', ':5'),
  });
});

test('both of two equal ports are underlined @slow', async ({ editor, subject }) => {
  await editor.open(
    await subject.apply('helm', {
      kind: 'Service',
      spec: { clusterIP: 'None', ports: [{ name: 'a', port: 80 }] },
    }),
  );
  await editor.addLineAfter('targetPort: 80', '    - name: b\n      port: 80');
  await expect(editor.root.locator('.squiggly-warning')).toHaveCount(2);
});
