import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const DESCRIPTION = 'Speed. ![x](/x.png) [run](command:x) <b>bold</b> https://example.invalid';

test('a custom kind gets docs, hints and completion, then a diff and a patch', async ({
  page,
  cluster,
  namespace,
}) => {
  const group = `${namespace}.example.org`;
  const properties = {
    speed: { type: 'integer', description: DESCRIPTION },
    direction: { type: 'string', enum: ['left'] },
  };
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties } } };
  await cluster.installCrd({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `fans.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Fan', plural: 'fans' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
  const kind = { apiVersion: `${group}/v1`, kind: 'Fan' };
  for (const manager of ['a-script', 'kustomize-controller']) {
    await cluster.apply(manager, { ...kind, metadata: { namespace, name: 'fan' }, spec: { speed: 1 } });
  }
  const editor = editorOn(page);
  await editor.open({ ...kind, namespace, name: 'fan' });
  await editor.expectOwner('speed', 'Flux +1');

  const hover = page.locator('.monaco-hover:visible');
  await expect(async () => {
    await page.mouse.move(0, 0);
    await editor.line('speed').hover({ position: { x: 30, y: 10 } });
    await expect(hover).toContainText(DESCRIPTION, { timeout: 2000 });
  }).toPass();
  await expect(hover.locator('img, a, b')).toHaveCount(0);

  await editor.addLineAfter('speed', '  direc');
  await page.keyboard.press('Control+Space');
  await expect(page.locator('.suggest-widget')).toContainText('direction');
  await page.keyboard.press('Tab');
  await editor.paste('up');
  await expect(editor.line('direction: up')).toBeVisible();
  await expect(editor.root.locator('.squiggly-warning')).toHaveCount(1);

  await page.keyboard.press('Alt+d');
  const diff = page.getByRole('dialog', { name: 'Side-by-side diff' });
  await expect(diff.locator('.line-insert').first()).toBeVisible();
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'Copy patch' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^patches:[^]*spec:\s+direction: up\n$/);
  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Download manifest' }).click();
  expect((await download).suggestedFilename()).toBe('fan-fan.yaml');
});
