import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { apply, client, newNamespace } from '#test/cluster.ts';
import { deployment } from '#test/objects.ts';

const glossary = readFileSync('docs/glossary.md', 'utf8');
const [before, after] = [...glossary.matchAll(/```yaml\n([^`]+)```/g)].map(([, text]) => readYaml(text));

const shownOf = (spec, prefix = '') =>
  Object.fromEntries(
    Object.entries(spec).filter(([key]) => Object.hasOwn(before.spec, key.slice(prefix.length))),
  );

/** The part of the stored object that the glossary shows. */
async function excerpt(ref) {
  const { metadata, spec } = await getObject(client, ref);
  const managedFields = metadata.managedFields
    .filter(({ fieldsV1 }) => fieldsV1['f:spec'])
    .map(({ manager, operation, fieldsV1 }) => ({
      manager,
      operation,
      fieldsV1: { 'f:spec': shownOf(fieldsV1['f:spec'], 'f:') },
    }));
  return { metadata: { managedFields: new Set(managedFields) }, spec: shownOf(spec) };
}

// The server orders entries by their time in whole seconds, and then by name.
const inAnyOrder = ({ metadata, spec }) => ({
  metadata: { managedFields: new Set(metadata.managedFields) },
  spec,
});

test("the glossary's managedFields are what the API server stores", async () => {
  const inGit = deployment(await newNamespace(), undefined, before.spec);
  const ref = refOf(inGit);
  const runFlux = () => apply('kustomize-controller', inGit, { force: true });
  await runFlux();
  expect(await excerpt(ref)).toEqual(inAnyOrder(before));
  await changeObject(client, ref, { change: { merge: { spec: { replicas: 5 } } }, take: 'all' });
  expect(await excerpt(ref)).toEqual(inAnyOrder(after));
  await runFlux();
  expect(await excerpt(ref)).toEqual(inAnyOrder(before));
});
