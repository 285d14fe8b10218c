import { expect, onTestFinished, test } from 'vitest';
import { editRoutes } from '#core/api/edit.ts';
import { refOf } from '#core/object/identity.ts';
import { formatBlame } from '#server/cli/blame.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { apply, client, installCrd, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { edit, heldBy, live, summary } from '#test/editing.ts';
import { widget, widgetCrd } from '#test/objects.ts';

/** A widget that git applies at v1, whose `spec.size` is `spec.scale.replicas` at v2. */
async function renamedWidget() {
  const group = `${uniqueName('renamed')}.test`;
  const crd = widgetCrd(group, ['v1', 'v2']);
  const [integer, text] = [{ type: 'integer' }, { type: 'string' }];
  const own = [{ size: integer }, { scale: { type: 'object', properties: { replicas: integer } } }];
  for (const [index, { schema }] of crd.spec.versions.entries()) {
    const properties = { ...own[index], note: text, colour: text };
    schema.openAPIV3Schema.properties.spec = { type: 'object', properties };
  }
  crd.spec.conversion = await webhooks.conversion(
    ({ spec: { size, scale, ...rest } = {}, ...object }, to) => {
      const replicas = size ?? scale?.replicas;
      const renamed = to.endsWith('v1') ? { size: replicas } : { scale: { replicas } };
      return { ...object, spec: { ...rest, ...(replicas !== undefined && renamed) } };
    },
  );
  await installCrd(crd);
  onTestFinished(() => kubectl(['delete', 'crd', crd.metadata.name]));
  const atV1 = widget(`${group}/v1`, await newNamespace(), { size: 3, note: 'a' });
  await apply('git', atV1);
  return { atV1, atV2: { ...atV1, apiVersion: `${group}/v2` } };
}

function undo(object, { undo: { written, earlier } }, uid) {
  const request = { uid, base: written, draft: earlier.yaml, restores: earlier, take: 'all' };
  return editObject(client, refOf(object), editRoutes['POST /object/edit'].body.parse(request));
}

test('a field that conversion renames keeps its owner in the gutter, the review and an undo', async () => {
  const { atV1, atV2 } = await renamedWidget();
  const view = await readObject(client, refOf(atV2));
  const gutter = formatBlame(view, { colour: false, now: 0 });
  expect(gutter).toMatch(/maybe held at v1 .* replicas: 3/);
  expect(gutter).toContain('git holds spec.size at v1.');
  expect(gutter).not.toContain('no owner');
  expect((await readObject(client, refOf(atV1))).heldElsewhere).toBeUndefined();

  const added = await edit(atV2, (draft) => (draft.spec.colour = 'red'), { dryRun: true });
  expect(summary(added)).toEqual(['add spec.colour']);
  const both = await edit(atV2, ({ spec }) => Object.assign(spec, { colour: 'red', scale: { replicas: 5 } }));
  expect(summary(both).toSorted()).toEqual(['add spec.colour', 'replace spec.scale.replicas from git']);
  expect(await heldBy(atV1, 'git')).toEqual(['spec.note']);

  const { changes } = await undo(atV2, both, view.uid);
  expect(changes.find(({ op }) => op === 'replace').returnsTo).toMatchObject([{ manager: 'git' }]);
  expect([await heldBy(atV1, 'git'), await heldBy(atV1)]).toEqual([['spec.note', 'spec.size'], []]);

  const removal = await edit(atV2, (draft) => delete draft.spec.scale);
  expect(summary(removal)).toEqual(['remove spec.scale from git']);
  await undo(atV2, removal, view.uid);
  expect([await heldBy(atV1, 'git'), await heldBy(atV1)]).toEqual([['spec.note', 'spec.size'], []]);

  await apply('git', { ...atV1, spec: { size: 4 } });
  expect((await live(atV2)).spec).toEqual({ scale: { replicas: 4 } });
});

test('our own claim on a renamed field outlasts edits at the other version', async () => {
  const { atV1, atV2 } = await renamedWidget();
  await edit(atV1, (draft) => (draft.spec.size = 4));
  for (const colour of ['red', 'blue']) {
    await edit(atV2, (draft) => (draft.spec.colour = colour));
    expect(await heldBy(atV1)).toEqual(['spec.colour', 'spec.size']);
  }
  await expect(apply('git', atV1, { force: false })).rejects.toThrow(/kadastre-edit/);

  await edit(atV2, (draft) => (draft.spec.scale.replicas = 5));
  expect(await heldBy(atV2)).toEqual(['spec.colour', 'spec.scale.replicas']);
});
