import assert from 'node:assert/strict';

export type Kubectl = (args: string[], stdin?: string) => Promise<string>;

const listOf = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

export const refTo = ({ apiVersion, kind, metadata: { namespace, name } }) => ({
  apiVersion,
  kind,
  namespace,
  name,
});

export const configMap = (namespace, name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name, ...metadata },
  data,
});

export const applyAs = (kubectl: Kubectl, manager: string, objects) =>
  kubectl(
    ['apply', '--server-side', '--force-conflicts', `--field-manager=${manager}`, '-f', '-'],
    listOf(objects),
  );

export const addNamespace = (kubectl: Kubectl, name: string) =>
  applyAs(kubectl, 'test', [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }]);

/** The objects of a reply, with their owners, and without what only one cluster's copy of them has. */
function itemsOf(text: string) {
  const reply = JSON.parse(text);
  const items = reply.items ?? [reply];
  for (const { metadata } of items)
    for (const key of ['resourceVersion', 'creationTimestamp', 'generation']) delete metadata[key];
  return items;
}

const WITH_OWNERS = ['-o', 'json', '--show-managed-fields'];

export const readAgain = async (kubectl: Kubectl, objects) =>
  itemsOf(await kubectl(['get', '-f', '-', ...WITH_OWNERS], listOf(objects)));

export const readLabelled = async (kubectl: Kubectl, namespace: string, label: string) =>
  itemsOf(await kubectl(['get', 'configmaps,secrets', '-n', namespace, '-l', label, ...WITH_OWNERS]));

/**
 * Puts recorded objects into a cluster exactly as they were, owners included. Only their UIDs cannot be kept, so
 * this gives a function that puts the new ones in place of the old in any other recorded value.
 */
export async function restore(kubectl: Kubectl, objects) {
  const write = (verb, items) => kubectl([verb, '-f', '-'], listOf(items));
  await write('create', objects);
  const created = await readAgain(kubectl, objects);
  const withNewUids = (value) =>
    JSON.parse(
      objects.reduce(
        (text, { metadata }, index) => text.replaceAll(metadata.uid, created[index].metadata.uid),
        JSON.stringify(value),
      ),
    );
  const wanted = withNewUids(objects);
  // A write takes the fields that it changes. The second changes none, so it leaves the owners that it names.
  await write('replace', wanted);
  await write('replace', wanted);
  assert.deepEqual(await readAgain(kubectl, objects), wanted);
  return withNewUids;
}
