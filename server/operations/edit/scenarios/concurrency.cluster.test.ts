import { setTimeout } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { objectPath } from '#server/cluster/resources/objects.ts';
import { Failure } from '#core/api/failure.ts';
import { apply, client, installCrd, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, open, summary, update } from '#test/editing.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';

let namespace;
beforeAll(async () => {
  [namespace] = await Promise.all([newNamespace(), installCrd(widgetCrd('concurrency.test'))]);
});

const remove = (object) => kubectl(['delete', '-n', namespace, object.kind, object.metadata.name]);

/** A client that runs `interfere` just before its nth real write. */
function interrupted(nth, interfere) {
  let writes = 0;
  return {
    ...client,
    request: async (request) => {
      if (request.method === 'PATCH' && !request.query.dryRun && ++writes === nth) await interfere();
      return client.request(request);
    },
  };
}

describe('the object changes under a draft', () => {
  test('unrelated changes merge, with list items matched by key', async () => {
    const manifest = deployment(namespace, [{ name: 'api', image: 'api:1' }]);
    const { save } = await open(await apply('git', manifest));
    manifest.spec.template.spec.containers.unshift({ name: 'proxy', image: 'proxy:1' });
    await apply('git', manifest);

    const result = await save((draft) => (draft.spec.template.spec.containers[0].image = 'api:2'));
    expect(result.changes).toMatchObject([{ pointer: '/spec/template/spec/containers/1/image' }]);
    expect((await live(manifest)).spec.template.spec.containers.map(({ image }) => image)).toEqual([
      'proxy:1',
      'api:2',
    ]);
  });

  test('the second of two tabs is told, with both values', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    const [first, second] = [await open(map), await open(map)];
    await first.save((draft) => (draft.data.a = 'first'));
    await expect(second.save((draft) => (draft.data.a = 'second'))).rejects.toMatchObject({
      code: 'stale',
      details: { overlaps: [{ pointer: '/data/a', mine: 'second', theirs: 'first' }] },
    });
    expect((await live(map)).data).toEqual({ a: 'first' });
  });

  test('a replaced object is not written to', async () => {
    const manifest = configMap(namespace, { a: '1' });
    const { save } = await open(await apply('git', manifest));
    await remove(manifest);
    await apply('git', manifest);
    await expect(save((draft) => (draft.data.a = '2'))).rejects.toMatchObject({ code: 'stale' });
  });

  test('a save succeeds while status changes ten times a second', async () => {
    const object = await apply('git', widget('concurrency.test/v1', namespace, { size: 0 }));
    const path = [...(await objectPath(client, refOf(object))), 'status'];
    const done = new AbortController();
    const churning = (async () => {
      for (let tick = 0; !done.signal.aborted; tick++) {
        const body = { status: { tick } };
        await Promise.all([
          client.request({ method: 'PATCH', path, contentType: 'application/merge-patch+json', body }),
          setTimeout(100),
        ]);
      }
    })();
    try {
      for (let size = 1; size <= 10; size++) await edit(object, (draft) => (draft.spec.size = size));
    } finally {
      done.abort();
      await churning;
    }
    expect((await live(object)).spec.size).toBe(10);
    expect(await heldBy(object)).toEqual(['spec.size']);
  });

  test('twenty editors of different fields lose no update', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    const { save } = await open(map);
    const keys = Array.from({ length: 20 }, (_, index) => `key-${index}`).toSorted();
    await Promise.all(keys.map((key) => save((draft) => (draft.data[key] = key))));
    expect(Object.keys((await live(map)).data)).toEqual(['a', ...keys]);
    expect(await heldBy(map)).toEqual(keys.map((key) => `data.${key}`));
  });
});

describe('between the preview and the write', () => {
  test('an object that is deleted is not created again', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    const { save } = await open(
      map,
      interrupted(1, () => remove(map)),
    );
    await expect(save((draft) => (draft.data.b = '2'))).rejects.toMatchObject({ code: 'not-found' });
    await expect(live(map)).rejects.toMatchObject({ code: 'not-found' });
  });

  test('a new owner is a new conflict', async () => {
    const manifest = configMap(namespace, { a: '1' });
    const { save } = await open(
      await apply('git', manifest),
      interrupted(1, () => apply('helm', manifest)),
    );
    const change = (draft) => (draft.data.a = '2');
    const { changes } = await save(change, { dryRun: true });
    const refusal = await save(change, { take: [changes[0].id] }).catch((error) => error);
    expect(summary(refusal.details)).toEqual(['replace data.a from git, helm']);
    expect((await live(manifest)).data).toEqual({ a: '1' });
  });
});

describe('between the write and the trimming of our claims', () => {
  const change = (draft) => {
    delete draft.data.a;
    draft.data.c = '3';
  };

  test("another's write is kept", async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
    const interfere = async () => {
      await apply('another', {
        ...configMap(namespace, { d: '4' }),
        metadata: { name: map.metadata.name, namespace },
      });
      await update('tool', map, [{ op: 'add', path: '/data/e', value: '5' }]);
    };
    expect((await (await open(map, interrupted(2, interfere))).save(change)).warnings).toEqual([]);
    expect([await heldBy(map), await heldBy(map, 'another'), await heldBy(map, 'tool')]).toEqual([
      ['data.c'],
      ['data.d'],
      ['data.e'],
    ]);
  });

  test('a fault leaves the edit standing and is shown, and the next edit cleans up', async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
    const fault = () => Promise.reject(new Failure('unavailable', 'The connection was cut.'));
    const { warnings } = await (await open(map, interrupted(2, fault))).save(change);
    expect(warnings).toEqual([expect.stringMatching(/The edit is saved, but.*connection was cut/)]);
    expect((await live(map)).data).toEqual({ b: '2', c: '3' });

    await edit(map, (draft) => (draft.data.d = '4'));
    const ours = (await live(map)).metadata.managedFields.filter(
      ({ manager }) => manager === 'kadastre-edit',
    );
    expect(ours).toMatchObject([{ operation: 'Apply', fieldsV1: { 'f:data': { 'f:c': {}, 'f:d': {} } } }]);
  });
});
