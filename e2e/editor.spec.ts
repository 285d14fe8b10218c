import { EDIT_ROUTE, SETTINGS, test } from './editor-fixtures.ts';
import { editorOn } from './editor-page.ts';
import { expect } from './fixtures.ts';

const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  spec: {
    replicas: 0,
    selector: { matchLabels: { app: 'a' } },
    template: { metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'api', image: 'api:1' }] } },
  },
};

test('owners are shown as text, on hover, from the keyboard and in the legend', async ({
  page,
  editor,
  subject,
}) => {
  const manager = '<img src=x>"}body{display:none}';
  await subject.apply('helm', SETTINGS);
  await editor.open(await subject.apply(manager, { data: { shape: 'round' } }));

  const row = await editor.gutterAt('shape:');
  await expect(row).toHaveText(manager);
  await row.hover();
  await expect(page.getByRole('tooltip')).toContainText(`Manager${manager}OperationApplyLast write`);

  await editor.goTo('colour:');
  await page.keyboard.press('Alt+o');
  await expect(page.getByRole('tooltip')).toContainText(/data\.colour.*Managerhelm/);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('tooltip')).toBeHidden();

  await editor.legend.getByRole('button', { name: 'Helm 2' }).click();
  await expect(row).not.toHaveCSS('opacity', '1');
  await expect(await editor.gutterAt('colour:')).toHaveCSS('opacity', '1');
});

test('marks follow a text that does not parse, and the error is on its line @slow', async ({
  editor,
  subject,
}) => {
  await subject.apply('helm', SETTINGS);
  await editor.open(await subject.apply('other', { data: { shape: 'round' } }));
  await editor.addLineAfter('colour:', '  broken: a: b');

  await expect(editor.review.getByRole('button', { name: 'Line 8' })).toBeVisible();
  await expect(editor.root.locator('.squiggly-error')).toHaveCount(1);
  await expect(editor.applyButton).toBeDisabled();
  await editor.expectOwner('broken:', 'your change');
  await editor.expectOwner('shape:', 'other');
  await editor.expectOwner('size:', 'Helm');
});

test('each conflict is taken or kept, and keeping can be undone', async ({ page, editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await editor.replace('small', 'large');
  await expect(editor.applyButton).toHaveAccessibleDescription(/Decide 2 conflicts/);

  const keepSize = editor.card('size').getByRole('button', { name: 'Keep Helm’s value' });
  await keepSize.click();
  await expect(editor.line('size: small')).toBeVisible();
  await editor.card('colour').getByRole('button', { name: 'data.colour' }).click();
  await expect(editor.root.locator('.active-line-number')).toHaveText('7');
  await expect(editor.card('size')).toBeHidden();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(editor.line('size: large')).toBeVisible();
  await keepSize.click();
  await expect(editor.card('size')).toBeHidden();

  await editor.card('colour').getByRole('button', { name: 'Take from Helm' }).click();
  await expect(editor.applyButton).toHaveAccessibleDescription(/be a server-side apply/);
  await editor.apply();
  expect(await subject.data()).toEqual({ colour: 'blue', size: 'small' });
});

test('a review of an earlier text cannot be applied', async ({ page, editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size:', '  extra: a');
  await expect(editor.applyButton).toBeEnabled();

  await page.route(EDIT_ROUTE, () => {});
  const asked = page.waitForRequest(EDIT_ROUTE);
  await page.keyboard.type('b');
  await asked;
  await expect(editor.review).toContainText('Checking with');
  await expect(editor.applyButton).toBeDisabled();
});

test('a conflict that appears during the write comes back for a decision', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await editor.card('colour').getByRole('button', { name: 'Take from Helm' }).click();
  await page.route(
    EDIT_ROUTE,
    async (route) => {
      await subject.apply('latecomer', { data: { colour: 'red' } });
      await route.continue();
    },
    { times: 1 },
  );
  await editor.applyButton.click();

  await expect(editor.review).toContainText('Nothing was written.');
  await expect(editor.applyButton).toBeDisabled();
  expect(await subject.data()).toEqual(SETTINGS.data);
  await editor
    .card('colour')
    .getByRole('button', { name: /^Take from .*latecomer/ })
    .click();
  await editor.apply();
  expect((await subject.data()).colour).toBe('blue');
});

test('a clean text follows the cluster and keeps its cursor; undo cannot take that back @slow', async ({
  page,
  editor,
  subject,
}) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.goTo('size:');
  await subject.apply('other', { data: { added: 'above' } });
  await expect(editor.line('added: above')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await page.keyboard.type('er');
  await expect(editor.line('size: smaller')).toBeVisible();
  await expect(editor.line('added: above')).toBeVisible();
});

test('others’ changes merge into a draft, and an overlap shows both values', async ({ editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await subject.apply('helm', { data: { colour: 'green', size: 'huge' } });

  await expect(editor.card('colour')).toContainText('Now in the clustergreenYoursblue');
  await expect(editor.line('size: small')).toBeVisible();
  await editor.card('colour').getByRole('button', { name: 'Use mine' }).click();
  await expect(editor.card('colour')).toContainText('- green');
  await editor.card('colour').getByRole('button', { name: 'Take from Helm' }).click();
  await editor.apply();
  expect(await subject.data()).toEqual({ colour: 'blue', size: 'huge' });
});

test('a draft outlives its object, and can move to the replacement @slow', async ({ editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size:', '  extra: mine');
  await subject.run('delete', 'configmap/subject');
  await expect(editor.applyButton).toHaveAccessibleDescription(/is gone/);
  await expect(editor.line('extra: mine')).toBeVisible();

  await subject.apply('helm', { data: { colour: 'green' } });
  await expect(editor.review).toContainText('This object was replaced.');
  await editor.review.getByRole('button', { name: 'Review against the current object' }).click();
  await editor.apply();
  expect(await subject.data()).toEqual({ colour: 'green', extra: 'mine' });
});

test('status stays folded and read-only, and the cluster’s refusal is on its line @slow', async ({
  page,
  editor,
  subject,
}) => {
  await page.setViewportSize({ width: 1440, height: 1800 });
  await editor.open(await subject.apply('helm', DEPLOYMENT));
  await editor.goTo('replicas: 0');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('-');
  await subject.run(
    'patch',
    'deploy/subject',
    '--subresource=status',
    '-p',
    '{"status":{"collisionCount":7}}',
  );
  await page.keyboard.type('3');
  await page.keyboard.press('ControlOrMeta+s');
  const number = await (await editor.gutterAt('replicas: -3')).getAttribute('data-line');
  await expect(editor.review.getByRole('button', { name: `Line ${number}` })).toBeVisible();

  const status = editorOn(page, 'Status');
  await expect(status.root).toBeHidden();
  await page.getByRole('button', { name: /^status/ }).click();
  await status.goTo('collisionCount: 7');
  await page.keyboard.type('8');
  await expect(status.root.getByText('Cannot edit in read-only editor').first()).toBeVisible();
});

test('a Secret’s change is reviewed without its value', async ({ editor, subject }) => {
  await editor.open(await subject.apply('helm', { kind: 'Secret', data: { key: btoa('old') } }));
  await editor.replace('<hidden>', btoa('new'));
  await expect(editor.card('key')).toContainText('Changed. The value stays hidden.');
  await expect(editor.review).not.toContainText(btoa('new'));
  await editor.card('key').getByRole('button', { name: 'Take from Helm' }).click();
  await editor.apply();
  await expect(editor.line('key: <hidden>')).toBeVisible();
  expect(await subject.data('secret')).toEqual({ key: btoa('new') });
});

test('discarding restores the text @slow', async ({ editor, subject }) => {
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.replace('red', 'blue');
  await editor.review.getByRole('button', { name: 'Discard' }).click();
  await expect(editor.line('colour: red')).toBeVisible();
  await expect(editor.review).toBeHidden();
});

test('a read-only context reviews, but does not apply @slow', async ({ serveAnother, editor, subject }) => {
  await serveAnother({ flags: ['--read-only'] });
  await editor.open(await subject.apply('helm', SETTINGS));
  await editor.addLineAfter('size:', '  extra: a');
  await expect(editor.card('extra')).toBeVisible();
  await expect(editor.applyButton).toBeDisabled();
  await expect(editor.applyButton).toHaveAccessibleDescription(/is read-only/);
});

test('a program’s JSON reads as a few words until it is visited, and an edit leaves it whole', async ({
  editor,
  kubectl,
  subject,
  namespace,
}) => {
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'subject' };
  const object = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name: 'subject' },
    data: { size: 'small' },
  };
  await kubectl(['apply', '-f', '-'], JSON.stringify(object));
  const record = () => subject.run('get', 'cm/subject', '-o', 'jsonpath={.metadata.annotations}');
  const before = await record();
  await editor.open(ref);
  const json = editor.root.getByText('{"apiVersion"');
  await expect(json).toBeHidden();
  await editor.root.getByText('the manifest that kubectl apply last sent').click();
  await expect(json).toBeVisible();

  await editor.addLineAfter(/^\s+size:\ssmall$/, '  extra: mine');
  await expect(json).toBeHidden();
  await editor.apply();
  expect([await subject.data(), await record()]).toEqual([{ size: 'small', extra: 'mine' }, before]);
});
