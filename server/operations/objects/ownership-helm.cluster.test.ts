import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { onHelm3 } from '#test/binaries.ts';
import { client, kubeconfig, newNamespace } from '#test/cluster.ts';
import { edit, live } from '#test/editing.ts';
import { installChart } from '#test/helm.ts';
import { configMap } from '#test/objects.ts';
import { readOwnership, repairOwnership } from './ownership.ts';

test.skipIf(onHelm3)('a Helm 4 upgrade that fails on a conflict passes after the hand-over', async () => {
  const namespace = await newNamespace();
  const manifest = configMap(namespace, { mode: 'chart' });
  const { upgrade } = await installChart(kubeconfig, namespace, [manifest]);
  await edit(manifest, (draft) => (draft.data.mode = 'hotfix'));
  const next = [{ ...manifest, data: { mode: 'fixed' } }];
  await expect(upgrade([], next)).rejects.toThrow(/conflict with \\?"kadastre-edit/);

  const { reconcilers } = await readOwnership(client, refOf(manifest));
  const from = { manager: 'kadastre-edit', operation: 'Apply' };
  await repairOwnership(client, refOf(manifest), { action: 'hand-over', from, to: reconcilers[0] });
  expect((await live(manifest)).data).toEqual({ mode: 'hotfix' });

  await upgrade([], next);
  expect((await live(manifest)).data).toEqual({ mode: 'fixed' });
});
