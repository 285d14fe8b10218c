import { expect, test } from 'vitest';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { access, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { createMembers } from './members.ts';
import { findServedContext } from './served-context.ts';

const namespace = await newNamespace();
const entryOn = (kind: string, name: string): TimelineEntry => ({
  id: `${kind}/${name}`,
  object: { apiVersion: 'v1', kind, namespace, name },
  uid: name,
  time: new Date().toISOString(),
  event: 'created',
  origin: 'recorded',
  changes: [],
});

test("a record is one user's, outlasts their token, and shows only what they may read now", async () => {
  const { admit } = createMembers(findServedContext({ kubeconfig }), { settings: {} });
  const recordOf = async (token: string) => (await admit(token)).contexts.client().record;
  const seenBy = async (token: string) =>
    (await (await recordOf(token)).read({ namespace }, { limit: 10 })).entries.map(({ id }) => id);
  const user = await userWith(
    [
      { apiGroups: [''], resources: ['configmaps'], verbs: ['list'] },
      { apiGroups: [''], resources: ['services'], resourceNames: ['web'], verbs: ['get'] },
    ],
    namespace,
  );
  const account = user.name.split(':').at(-1)!;
  (await recordOf(user.token)).append([
    entryOn('ConfigMap', 'a'),
    entryOn('Service', 'db'),
    entryOn('Service', 'web'),
  ]);

  const renewed = (await kubectl(['create', 'token', account, '-n', namespace])).trim();
  expect(await seenBy(renewed)).toEqual(['Service/web', 'ConfigMap/a']);
  expect(await seenBy(access.token)).toEqual([]);

  await kubectl(['delete', 'rolebinding', account, '-n', namespace]);
  await expect.poll(() => seenBy(user.token)).toEqual([]);
});
