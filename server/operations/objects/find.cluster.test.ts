import { expect, test } from 'vitest';
import { openContexts } from '#server/cluster/contexts.ts';
import { apply, kubeconfig, newNamespace, userWith } from '#test/cluster.ts';
import { findByName } from './find.ts';

const PATIENT = { namesOfAKind: 100_000, matches: 30, waitMs: 60_000, listMs: 60_000 };
/** Names are cached for each client. */
const newClient = () => openContexts({ kubeconfig }).client();
const make = (kind, namespace, name) =>
  apply('test', { apiVersion: 'v1', kind, metadata: { namespace, name } });
const places = ({ objects }) => objects.map(({ namespace, name }) => `${namespace}/${name}`);

async function twoNamespaces() {
  const [away, home] = [await newNamespace(), await newNamespace()].toSorted();
  const name = `ledger-${home}`;
  await Promise.all([
    make('ConfigMap', away, name),
    make('ConfigMap', home, name),
    make('ConfigMap', home, `a-${name}`),
    make('Secret', home, name),
  ]);
  return { away, home, name };
}

test('a name is found in every namespace: whole names first, then the user’s namespace, and no Secret', async () => {
  const { away, home, name } = await twoNamespaces();
  const found = await findByName(newClient(), { name: name.toUpperCase(), namespace: home }, PATIENT);
  expect(places(found)).toEqual([`${home}/${name}`, `${away}/${name}`, `${home}/a-${name}`]);
  expect(found).toMatchObject({ total: 3, pending: [], unread: [] });
  expect(found.searched).toContain('ConfigMap');
  expect(found.searched).not.toContain('Secret');
});

test('a user of one namespace finds what is there, and is told what was not searched', async () => {
  const { home, name } = await twoNamespaces();
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }], home);
  const found = await findByName(user.client, { name }, PATIENT);
  expect(places(found)).toEqual([`${home}/${name}`, `${home}/a-${name}`]);
  expect(found.searched).toEqual([]);
  expect(found.unread).toContainEqual({ what: 'ConfigMap', forbidden: true, message: `Only in ${home}.` });
  expect(found.unread).toContainEqual({ what: 'Pod', forbidden: true, message: 'No access.' });
});

test('a kind with too many objects is still searched in full in the user’s namespace', async () => {
  const { home, name } = await twoNamespaces();
  const found = await findByName(newClient(), { name, namespace: home }, { ...PATIENT, namesOfAKind: 3 });
  expect(places(found)).toContain(`${home}/a-${name}`);
  expect(found.unread.find(({ what }) => what === 'ConfigMap').message).toBe(
    `In full only in ${home}. Only the first 3: there are too many.`,
  );
});

test('a slow list does not hold up the answer, and is there for a later one', async () => {
  const { name } = await twoNamespaces();
  const real = newClient();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  async function request(sent) {
    if (sent.path.at(-1) === 'configmaps') await held;
    return real.request(sent);
  }
  const client = { ...real, request };
  const early = await findByName(client, { name }, { ...PATIENT, waitMs: 1 });
  expect(early.pending).toContain('ConfigMap');
  expect(early.searched).not.toContain('ConfigMap');
  release();
  expect((await findByName(client, { name }, PATIENT)).total).toBe(3);
});
