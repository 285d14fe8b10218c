import { expect, onTestFinished, test } from 'vitest';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { runCli } from '#test/cli.ts';
import { access, newNamespace, webhooks } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { configMap } from '#test/objects.ts';

const PROBE = { path: /^\/livez/ };

async function startProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

test('a command ends, and says why, once a context that hangs has ignored a probe', async () => {
  const proxy = await startProxy();
  proxy.inject({}, 'hang');
  const { status, stderr } = await runCli(['blame', 'configmap/any'], {
    env: { KUBECONFIG: proxy.kubeconfig },
  });
  expect(status).not.toBe(0);
  expect(stderr).toContain('did not answer in time');
  expect(proxy.seen(PROBE)).toHaveLength(1);
});

test('a preview outlasts several probes behind a slow webhook', async () => {
  const [proxy, namespace] = [await startProxy(), await newNamespace()];
  const map = configMap(namespace, { a: '1' });
  let letPass;
  const held = new Promise((resolve) => (letPass = resolve));
  await webhooks.validating({ namespace, resources: ['configmaps'] }, ({ name }) =>
    name === map.metadata.name ? held : undefined,
  );
  const writing = applyObject(proxy.client, map, { manager: 'test', dryRun: true });
  await expect.poll(() => proxy.seen(PROBE).length).toBeGreaterThanOrEqual(2);
  letPass();
  expect((await writing).body.data).toEqual({ a: '1' });
});
