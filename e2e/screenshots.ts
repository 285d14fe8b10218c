import { objectUrl } from '#web/api/links.ts';
import { expect, test } from './fixtures.ts';

const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };

const shoot = (page, name) => page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });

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
