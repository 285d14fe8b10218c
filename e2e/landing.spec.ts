import { recordedOn } from '#core/pause/record.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const settings = (mode) => ({
  'apps/settings.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: ${mode}\n  size: small\n`,
});

test('a fix is followed from its proposal, past another value, until it is done @slow', async ({
  page,
  cluster: { client },
  namespace,
  serveAnother,
}) => {
  const git = await deployFromRepository(client, namespace, settings('calm'), { targetNamespace: namespace });
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' };
  const url = 'https://git.example.com/ops/fleet/pulls/7';
  try {
    const proposal = { branch: 'fix/mode', url, fields: [{ ref, path: ['f:data', 'f:mode'] }] };
    await changeObject(client, ref, {
      change: { merge: { data: { mode: 'hotfix' } } },
      take: 'all',
      pause: {},
    });
    await pauseObject(client, ref, { untilLanded: true, proposal });
    await git.push(settings('reviewed'));
    await serveAnother({ config: JSON.stringify(git.repository.settings) });

    await editorOn(page).open(ref);
    await expect(page.getByRole('link', { name: 'git.example.com' })).toHaveAttribute('href', url);
    await expect(page.getByText('with the repository connected')).toBeVisible();
    await page.getByText('Another value landed').click();
    await expect(page.getByText('goes back to: reviewed')).toBeVisible();

    await page.getByRole('link', { name: /Manual changes/ }).click();
    await expect(page.getByText('Proposed in fix/mode')).toBeVisible();
    await git.push(settings('hotfix'));
    await expect.poll(async () => recordedOn(await getObject(client, ref)).size, { timeout: 30_000 }).toBe(0);
    await page.getByRole('button', { name: 'Rescan' }).click();
    await expect(page.getByRole('region', { name: /^Done: .*data\.mode/ })).toBeVisible();
  } finally {
    git.stop();
  }
});
