import { objectUrl } from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };

const shoot = (page, name) => page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });

test('an edit in review', async ({ page }) => {
  const editor = editorOn(page);
  await editor.open(CHECKOUT);
  await editor.replace('checkout:2.4.0', 'checkout:2.4.1');
  await editor.root.hover();
  for (let notch = 0; notch < 4; notch++) await page.mouse.wheel(0, 400);
  await editor.addLineAfter('value: eu-west', '            - name: LOG_LEVEL\n              value: debug');
  await expect(editor.card('env[LOG_LEVEL]')).toContainText('Will stay');
  await editor.card('containers[api].image').getByRole('button', { name: 'Take from Flux' }).click();
  await shoot(page, 'review');
});

test('the Owners tab', async ({ page }) => {
  await page.goto(objectUrl('sandbox', CHECKOUT, 'owners'));
  await expect(page.getByRole('treeitem', { name: /^replicas/ })).toBeVisible();
  await expect(page.getByText('Reconciled by')).toBeVisible();
  await shoot(page, 'owners');
});

test('the Scheduling tab', async ({ page }) => {
  await page.goto(objectUrl('sandbox', { ...CHECKOUT, name: 'settlement' }, 'scheduling'));
  await expect(page.getByRole('region', { name: 'Nodes' })).toContainText('none of 3 Nodes');
  await shoot(page, 'scheduling');
});
