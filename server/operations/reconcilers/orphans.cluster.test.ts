import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { client, newNamespace } from '#test/cluster.ts';
import { open } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { forecastDeletion } from './forecast.ts';

test("an object that left Git keeps Flux's labels, and an edit of it stays", async () => {
  const namespace = await newNamespace();
  const [kept, dropped] = ['kept', 'dropped'].map((name) => configMap(namespace, { mode: 'git' }, { name }));
  const git = await deployFromGit(client, namespace, [kept, dropped]);
  await git.commit([kept]);

  const outcomes = [];
  for (const object of [kept, dropped]) {
    const { changes } = await (await open(object)).save(({ data }) => (data.mode = 'edited'));
    await git.reconcile();
    const live = await getObject(client, refOf(object));
    outcomes.push([
      changes[0].forecast.verdict,
      live.data.mode,
      (await forecastDeletion(client, live)).verdict,
    ]);
  }
  expect(outcomes).toEqual([
    ['reverted', 'git', 'reverted'],
    ['stays', 'edited', 'stays'],
  ]);
});
