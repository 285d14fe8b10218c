import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { entriesOf } from '#core/fields/entries.ts';
import { pathsOf } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath } from '#core/fields/path.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { corpus } from '#test/cluster.ts';
import { startKubePrometheus } from '#test/corpus.ts';
import { checkRandomEdit } from '#test/exactness.ts';
import { seededChoices } from '#test/random-edits.ts';

const EDITS = Number(process.env.KADASTRE_EDITS ?? 60);

describe.skipIf(!corpus)('kube-prometheus, applied by kubectl', { timeout: 240_000 }, () => {
  let client, refs, stop;
  beforeAll(async () => {
    ({ client, refs, stop } = await startKubePrometheus(corpus));
  }, 240_000);
  afterAll(() => stop?.());

  test('all 131 objects open with their owners, save untouched as nothing, and take a label alone', async () => {
    expect(refs).toHaveLength(131);
    const writes = [];
    const watched = {
      ...client,
      request: (request) => (request.method === 'PATCH' && writes.push(request), client.request(request)),
    };

    for (const ref of refs) {
      const { uid, yaml, fields, shape } = await readObject(client, ref);
      const object = await getObject(client, ref);
      const claimed = pathsOf(entriesOf(object).find(({ manager }) => manager === 'kubectl').fields);
      const shown = fields.filter(({ owners }) => owners.some(({ manager }) => manager === 'kubectl'));
      const present = claimed.filter((path) => locate(object, shape, path));
      expect(shown.map(({ path }) => describePath(path)).toSorted()).toEqual(
        present.map(describePath).toSorted(),
      );
      // A false or empty field is claimed and not stored. A list item that is not found is our fault.
      const absent = claimed.filter((path) => !present.includes(path));
      expect(absent.filter((path) => path.at(-1).startsWith('k:'))).toEqual([]);
      expect(shown.length).toBeGreaterThan(absent.length);

      expect(await editObject(watched, ref, { uid, base: yaml, draft: yaml })).toMatchObject({
        method: 'none',
      });
      expect(writes).toEqual([]);

      const draft = readYaml(yaml);
      draft.metadata.labels = { ...draft.metadata.labels, 'example.org/seen': 'yes' };
      expect(await editObject(client, ref, { uid, base: yaml, draft: writeYaml(draft) })).toMatchObject({
        method: 'apply',
      });
      const ours = (await getObject(client, ref)).metadata.managedFields.filter(({ manager }) =>
        manager.startsWith('kadastre'),
      );
      expect(ours.map(({ manager, fieldsV1 }) => [manager, fieldsV1])).toEqual([
        ['kadastre-edit', { 'f:metadata': { 'f:labels': { 'f:example.org/seen': {} } } }],
      ]);
    }
  });

  test(`${EDITS} random edits are exact`, { timeout: 120_000 + EDITS * 1000 }, async () => {
    const choices = seededChoices(Number(process.env.KADASTRE_SEED ?? 1));
    const tally = { apply: 0, patch: 0 };
    // Definitions go last, since a random edit to one may stop its kind from being served.
    const definitions = refs.filter(({ kind }) => kind === 'CustomResourceDefinition');
    const others = refs.filter((ref) => !definitions.includes(ref));
    const misses = [];
    for (let done = 0; done < EDITS && misses.length < 10; done = tally.apply + tally.patch) {
      const ref = choices.oneOf(done < EDITS * 0.97 ? others : definitions);
      await checkRandomEdit(client, ref, choices, tally).catch((miss) => misses.push(miss));
    }
    console.info(tally);
    if (misses.length > 0) throw new AggregateError(misses, 'Some edits were not exact.');
    expect(tally.apply).toBeGreaterThan(tally.patch);
  });
});
