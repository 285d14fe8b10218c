import { entriesOf } from '#core/fields/entries.ts';
import { pathsOf } from '#core/fields/field-set.ts';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { getObject, patchObject } from '#server/cluster/resources/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { client } from './cluster.ts';

export const live = (object) => getObject(client, refOf(object));

/** Opens an object as the editor does. `save` takes a function that changes the manifest, or its text. */
export async function open(object, as = client) {
  const ref = refOf(object);
  const view = await readObject(as, ref);
  const saveText = (change, options = {}) => {
    const { uid, resourceVersion, yaml } = view;
    return editObject(as, ref, {
      uid,
      resourceVersion,
      base: yaml,
      draft: change(yaml),
      take: 'all',
      ...options,
    });
  };
  const save = (change, options = {}) =>
    saveText((text) => {
      const manifest = readYaml(text);
      change(manifest);
      return writeYaml(manifest);
    }, options);
  return { view, save, saveText };
}

export async function edit(object, change, options = {}) {
  return (await open(object)).save(change, options);
}

/** All that a manager holds on the live object, as paths for people. */
export async function heldBy(object, manager = 'kadastre-edit') {
  return entriesOf(await live(object))
    .filter((entry) => entry.manager === manager)
    .flatMap((entry) => pathsOf(entry.fields).map(describePath))
    .toSorted();
}

/** A write by an Update manager. */
export async function update(manager, object, operations) {
  return (await patchObject(client, refOf(object), operations, { manager })).body;
}

/** "replace spec.replicas from git" for each change. */
export function summary({ changes }) {
  return changes.map(({ op, path, takenFrom }) => {
    const losers = takenFrom.map((owner) => owner.manager).toSorted();
    return `${op} ${describePath(path)}${losers.length > 0 ? ` from ${losers.join(', ')}` : ''}`;
  });
}
