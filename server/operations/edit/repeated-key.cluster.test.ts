import { expect, test } from 'vitest';
import { manifestOf } from '#core/object/manifest.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { apply, client, newNamespace } from '#test/cluster.ts';
import { editObject } from './edit.ts';

test('the refusal of a repeated port is on the line of the repeat', async () => {
  const type = { apiVersion: 'v1', kind: 'Service' };
  const metadata = { name: 'web', namespace: await newNamespace() };
  const spec = { clusterIP: 'None', ports: [{ name: 'a', port: 80 }] };
  const base = writeYaml(manifestOf(await apply('helm', { ...type, metadata, spec })));
  const draft = base.replace('targetPort: 80\n', '$&    - name: b\n      port: 80\n');
  await expect(
    editObject(client, { ...type, ...metadata }, { base, draft, dryRun: true }),
  ).rejects.toMatchObject({
    details: { problems: [{ line: draft.split('\n').indexOf('    - name: b') + 1 }] },
  });
});
