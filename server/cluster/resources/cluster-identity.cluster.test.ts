import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openContexts } from '#server/cluster/contexts.ts';
import { access, kubeconfig, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { scratchFolder } from '#test/git.ts';

const records = scratchFolder();
const recordOf = (file: string) => openContexts({ kubeconfig: file, records }).client().record;

async function shares(writing: string, reading: string) {
  const record = recordOf(writing);
  record.keep(writing, 'key', 1);
  await record.flush();
  expect(record.warnings()).toEqual([]);
  return (await recordOf(reading).kept(writing)).has('key');
}

test('a cluster has one record, at whatever address it is reached', async () => {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  expect(await shares(kubeconfig, proxy.kubeconfig)).toBe(true);
});

test('for a user who may not read kube-system, the address tells clusters apart, and not the name of the context', async () => {
  const user = await userWith([], await newNamespace());
  const config = JSON.parse(readFileSync(user.kubeconfig, 'utf8'));
  const [renamed, moved] = [join(records, 'renamed'), join(records, 'moved')];
  config['current-context'] = config.contexts[0].name = 'renamed';
  writeFileSync(renamed, JSON.stringify(config));
  config.clusters[0].cluster.server += '/';
  writeFileSync(moved, JSON.stringify(config));
  expect(await shares(user.kubeconfig, renamed)).toBe(true);
  expect(await shares(user.kubeconfig, moved)).toBe(false);
});
