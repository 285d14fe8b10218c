import { expect, onTestFinished, test } from 'vitest';
import { getObject } from '#server/cluster/resources/objects.ts';
import { client, newNamespace } from '#test/cluster.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { mergePatch } from '../writes.ts';

const settings = (level) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\ndata: { level: ${level} }\n`;

async function deploy() {
  const namespace = await newNamespace();
  const git = await deployFromRepository(client, namespace, {
    'base/kustomization.yaml': 'resources: [settings.yaml]',
    'base/settings.yaml': settings('info'),
    'apps/kustomization.yaml': `{ namespace: ${namespace}, namePrefix: prod-, resources: [../base] }`,
  });
  onTestFinished(git.stop);
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'prod-settings' };
  return {
    git,
    level: async () => (await getObject(client, ref)).data.level,
    applied: async () => (await getObject(client, git.ref)).status.lastAppliedRevision,
    offered: async () => (await getObject(client, git.sourceRef)).status.artifact.revision,
    change: async (of, spec) =>
      mergePatch(client, await getObject(client, of), { spec }, { manager: 'test' }),
  };
}

test('each commit is built and applied, and one that does not build changes nothing', async () => {
  const { git, level, applied } = await deploy();
  expect([await level(), await applied()]).toEqual(['info', `main@sha1:${git.repository.first}`]);
  const good = await git.commit({ 'base/settings.yaml': settings('debug') });
  await expect(git.commit({ 'base/settings.yaml': null })).rejects.toThrow('settings.yaml');
  expect([await level(), await applied()]).toEqual(['debug', `main@sha1:${good}`]);
});

test('the source of a suspended Kustomization moves on, and the resume applies it', async () => {
  const { git, level, applied, offered, change } = await deploy();
  await change(git.ref, { suspend: true });
  const next = await git.push({ 'base/settings.yaml': settings('debug') });
  expect(await offered()).toBe(`main@sha1:${next}`);
  expect([await level(), await applied()]).toEqual(['info', `main@sha1:${git.repository.first}`]);
  await change(git.ref, { suspend: false });
  await git.reconcile();
  expect([await level(), await applied()]).toEqual(['debug', `main@sha1:${next}`]);
});

test('a source follows a tag, and keeps its artifact when its branch is missing', async () => {
  const { git, offered, change } = await deploy();
  git.repository.git('tag', 'v1');
  await change(git.sourceRef, { ref: { tag: 'v1' } });
  await git.push({});
  expect(await offered()).toBe(`v1@sha1:${git.repository.first}`);
  await change(git.sourceRef, { ref: { tag: null, branch: 'gone' } });
  await expect(git.push({})).rejects.toThrow('gone');
  expect(await offered()).toBe(`v1@sha1:${git.repository.first}`);
});
