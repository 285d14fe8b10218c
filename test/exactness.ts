import { expect } from 'vitest';
import { pick } from '#core/edit/apply-configuration.ts';
import { entriesOf, ownerId } from '#core/fields/entries.ts';
import { has, pathsOf, subset, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, isWithin, itemKeyOf } from '#core/fields/path.ts';
import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { unmaskSecret } from '#core/secrets/unmask.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { applyObject, getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { randomEdit } from './random-edits.ts';

const US = 'kadastre-edit';

/** What the server makes of the draft when it is simply put, with none of the write path involved. */
async function plainOutcome(client, before, draft) {
  const { uid, resourceVersion } = (await getObject(client, refOf(before))).metadata;
  const body = unmaskSecret({ ...draft, metadata: { ...draft.metadata, uid, resourceVersion } }, before);
  const request = {
    method: 'PUT',
    path: await objectPath(client, refOf(before)),
    query: { dryRun: 'All' },
    body,
  };
  return client.request(request).then(
    (reply) => manifestOf(reply.body),
    (error) => (error.code === 'conflict' ? plainOutcome(client, before, draft) : Promise.reject(error)),
  );
}

function expectOnlyNamedLosses(before, after, changes) {
  const named = new Set(changes.flatMap(({ takenFrom }) => takenFrom.map(ownerId)));
  for (const entry of entriesOf(before).filter(
    ({ manager, subresource }) => manager !== US && subresource !== 'status',
  )) {
    const left = entriesOf(after).find((other) => ownerId(other) === ownerId(entry));
    const unexplained = pathsOf(entry.fields)
      .filter((path) => !left || !has(left.fields, path))
      .filter(
        (path) =>
          !named.has(ownerId(entry)) ||
          !changes.some((change) => isWithin(path, change.path) || isWithin(change.path, path)),
      );
    expect(unexplained.map(describePath), `${entry.manager} lost more than the review named`).toEqual([]);
  }
}

function expectOnlyTypedClaims(before, after, base, draft, shape) {
  const [earlier] = entriesOf(before).filter(({ manager }) => manager === US);
  const ours = entriesOf(after).filter(({ manager }) => manager.startsWith('kadastre'));
  expect(ours.map(({ manager, operation }) => [manager, operation])).toEqual(
    ours.length > 0 ? [[US, 'Apply']] : [],
  );
  const excess = ours.flatMap(({ fields }) =>
    pathsOf(fields).filter((path) => {
      if (subset(fields, path).children.size > 0 && !itemKeyOf(path.at(-1))) return true;
      const [was, typed] = [base, draft].map((object) => locate(object, shape, path)?.value);
      return !(earlier && has(earlier.fields, path)) && (typed === undefined || equal(was, typed));
    }),
  );
  expect(excess.map(describePath), 'we own what was not typed').toEqual([]);
}

/** The owner of each list item that we edited inside applies its fields without that item, which must go. */
async function expectOwnersCanDrop(client, after, shape): Promise<number> {
  const entries = entriesOf(after);
  const ours = entries.find(({ manager }) => manager === US);
  let tried = 0;
  for (const owner of entries.filter(
    ({ manager, operation }) => ours && manager !== US && operation === 'Apply',
  )) {
    const isAlone = (path) =>
      entries.every((other) => other === owner || other === ours || !touches(other.fields, path));
    const items = pathsOf(owner.fields).filter(
      (path) => itemKeyOf(path.at(-1)) && touches(ours.fields, path) && isAlone(path),
    );
    for (const path of items) {
      expect(has(ours.fields, path), `we hold the key of ${describePath(path)}`).toBe(false);
      const configuration = structuredClone(pick(manifestOf(after), shape, owner.fields));
      const { steps } = locate(configuration, shape, path);
      valueAtSteps(configuration, steps.slice(0, -1)).splice(steps.at(-1), 1);
      const { apiVersion, kind, name, namespace } = refOf(after);
      const metadata = { ...configuration.metadata, name, namespace };
      const options = { manager: owner.manager, dryRun: true };
      const reply = await applyObject(
        client,
        { ...configuration, apiVersion, kind, metadata },
        options,
      ).catch((error) => {
        // Dropping an only container, or a volume in use, is invalid whoever owns what. A remnant is our fault.
        expect(error.message).not.toContain(`${steps.at(-2)}[${steps.at(-1)}].image: Required`);
        expect(error.code).toBe('invalid');
      });
      if (!reply) continue;
      expect(
        locate(reply.body, shape, path),
        `${owner.manager} could not drop ${describePath(path)}`,
      ).toBeUndefined();
      tried++;
    }
  }
  return tried;
}

/** Makes one random edit as a user would, checks every promise about it, and counts how it went. */
export async function checkRandomEdit(client, ref, choices, tally: Record<string, number>) {
  const count = (outcome, times = 1) => (tally[outcome] = (tally[outcome] ?? 0) + times);
  const before = await getObject(client, ref);
  const { uid, yaml, shape } = await readObject(client, ref);
  const [base, draft] = [readYaml(yaml), readYaml(yaml)];
  const kinds = Array.from({ length: choices.oneOf([1, 1, 2, 3]) }, () => randomEdit(draft, choices));
  const request = { uid, base: yaml, draft: writeYaml(draft) };

  const preview = await editObject(client, ref, { ...request, dryRun: true }).catch((error) => {
    if (error.code !== 'invalid' && error.code !== 'forbidden') throw error;
  });
  if (!preview) return count('refused');
  const story = `${ref.kind} ${ref.name}: ${JSON.stringify(preview.changes.map(({ op, pointer }) => [op, pointer]))}`;
  try {
    const expected = await plainOutcome(client, before, draft);
    const result = await editObject(client, ref, { ...request, take: preview.changes.map(({ id }) => id) });
    const after = await getObject(client, ref);

    expect({ ...result, undo: undefined }).toEqual(preview);
    expect(manifestOf(after)).toEqual(expected);
    for (const change of preview.changes.filter(
      ({ op }) => (op === 'add' || op === 'replace') && !isSecret(before),
    )) {
      const stored = valueAtSteps(after, fromPointer(change.pointer));
      expect(itemKeyOf(change.path.at(-1)) ? [change.after].flat()[0] : change.after).toEqual(stored);
    }
    expect(preview.changes.length > 0).toBe(!equal(manifestOf(before), expected));
    expectOnlyNamedLosses(before, after, preview.changes);
    expectOnlyTypedClaims(before, after, base, draft, shape);
    const isPlain = preview.changes.every(
      ({ op, note }) => (op === 'add' || op === 'replace') && !note?.includes('deleted'),
    );
    if (isPlain && !kinds.includes('delete') && !preview.warnings.join().match(/hides|duplicate/))
      expect(result.method).not.toBe('patch');
    count('drops', await expectOwnersCanDrop(client, after, shape));
    count(result.method);
    if (result.changes.some(({ untyped, pointer }) => untyped && pointer.endsWith('/checksum')))
      count('admitted');
  } catch (error) {
    error.message = `${story}\n${error.message}`;
    throw error;
  }
}
