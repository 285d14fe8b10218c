import { refOf } from '#core/object/identity.ts';
import { hasControllers } from '#test/binaries.ts';
import { deployment } from '#test/objects.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

test('a write that crashes its Pods shows why, and Undo brings them back', async ({
  page,
  cluster,
  namespace,
}) => {
  test.skip(!hasControllers, 'This sandbox has no controller manager.');
  const object = await cluster.apply(
    'helm',
    deployment(namespace, undefined, { paused: false, replicas: 2 }),
  );
  const editor = editorOn(page);
  await editor.open(refOf(object));
  await editor.replace('shop/api:1', 'shop/api:crash');
  await editor.card('image').getByRole('button', { name: /^Take/ }).click();
  await editor.applyButton.click();

  const rollout = page.getByRole('region', { name: 'Rollout' });
  await expect(rollout).toContainText('1 Pod is failing.');
  await expect(rollout).toContainText('1 of 2 updated');
  await expect(page.getByText('Ready 2/2 · rollout unfinished')).toBeVisible();
  await expect(rollout).toContainText('Back-off restarting failed container api');
  await expect(rollout).toContainText(/Log before the last restart.*made to crash/s);

  await rollout.getByRole('button', { name: 'Undo' }).click();
  await expect(editor.review).toContainText('Pods that already run this template stay');
  await editor.applyButton.click();
  await expect(rollout).toContainText('Rolled out.');
  await expect(page.getByText('Ready 2/2', { exact: true })).toBeVisible();
});

test('Undo on a StatefulSet offers to delete the Pod that holds it up @slow', async ({
  page,
  cluster,
  namespace,
}) => {
  test.skip(!hasControllers, 'This sandbox has no controller manager.');
  const { metadata, spec } = deployment(namespace);
  const object = await cluster.apply('helm', {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata,
    spec: { replicas: 2, selector: spec.selector, template: spec.template },
  });
  const editor = editorOn(page);
  await editor.open(refOf(object));
  await expect(page.getByText('Ready 2/2', { exact: true })).toBeVisible();
  await editor.replace('shop/api:1', 'shop/api:broken');
  await editor.card('image').getByRole('button', { name: /^Take/ }).click();
  await editor.apply();

  const rollout = page.getByRole('region', { name: 'Rollout' });
  await expect(rollout).toContainText('1 Pod is failing.');
  await expect(rollout).not.toContainText('will not replace');
  await rollout.getByRole('button', { name: 'Undo' }).click();
  await expect(editor.review).toContainText('delete it after you apply');
  await editor.apply();
  await expect(rollout).toContainText('Kubernetes will not replace this Pod.');
  await expect(rollout).toContainText('ImagePullBackOff');
  await rollout.getByRole('button', { name: `Delete ${metadata.name}-1` }).click();
  await page.getByRole('button', { name: 'Delete from sandbox' }).click();
  await expect(rollout).toContainText('Rolled out.');
});
