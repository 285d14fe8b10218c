import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { kubectl } from '#test/cluster.ts';
import { gitPatch } from './git-patch.ts';

async function kustomize(object, patches) {
  const folder = await mkdtemp(join(tmpdir(), 'kadastre-patch-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'object.yaml'), writeYaml(object));
  await writeFile(join(folder, 'kustomization.yaml'), `resources: [object.yaml]\n${patches}`);
  return readYaml(await kubectl(['kustomize', folder]));
}

const named = (...names) => names.map((name) => ({ name, image: name }));
const pod = (object) => object.spec.template.spec;
const containers = { keys: ['name'] };
const shape = {
  fields: { spec: { fields: { template: { fields: { spec: { fields: { containers } } } } } } },
};

const EDITS = {
  'set values': ({ metadata, spec }) => {
    spec.replicas = 3;
    metadata.annotations.c = 'on';
  },
  'set and delete in maps': ({ metadata, spec }) => {
    spec.replicas = 3;
    delete spec.paused;
    delete metadata.annotations['a/b'];
    metadata.annotations.c = 'on';
  },
  'delete, change and insert items': (object) => {
    pod(object).containers = [...named('new', 'b'), { name: 'c', image: 'c:2', args: ['0440'] }];
  },
  reorder: (object) => (pod(object).containers = named('c', 'a', 'b')),
};

for (const [apiVersion, kind] of [
  ['apps/v1', 'Deployment'],
  ['example.org/v1', 'Widget'],
]) {
  const before = {
    apiVersion,
    kind,
    metadata: { name: 'web.1', namespace: 'shop', annotations: { 'a/b': 'x', keep: 'y' } },
    spec: { replicas: 1, paused: true, template: { spec: { containers: named('a', 'b', 'c') } } },
  };
  test.for(Object.entries(EDITS))(`kustomize turns before into after for a ${kind}: %s`, async ([, edit]) => {
    const after = structuredClone(before);
    edit(after);
    expect(await kustomize(before, gitPatch(before, after, shape))).toEqual(after);
  });

  test(`a ${kind} with no labels in Git takes one beside a change to a list`, async () => {
    const [live, after] = [structuredClone(before), structuredClone(before)];
    live.metadata.labels = { 'set-by': 'flux' };
    after.metadata.labels = { debug: 'on' };
    pod(after).containers[0].image = 'a:2';
    const edited = structuredClone(after);
    edited.metadata.labels['set-by'] = 'flux';
    expect(await kustomize(before, gitPatch(live, edited, shape))).toEqual(after);
  });

  test(`a ${kind} whose list has another order in Git fails to build`, async () => {
    const [after, inGit] = [structuredClone(before), structuredClone(before)];
    pod(after).containers[0].image = 'a:2';
    EDITS.reorder(inGit);
    await expect(kustomize(inGit, gitPatch(before, after, shape))).rejects.toThrow(/test/);
  });
}
