import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { BUNDLE_LIMITS } from '#core/yaml/limits.ts';
import { filesOf } from '#test/bundles.ts';
import { runCli, startCli } from '#test/cli.ts';
import { access, kubectl, newNamespace } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { live } from '#test/editing.ts';
import { configMap } from '#test/objects.ts';

let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

test('kadastre apply reads standard input, prints JSON, and sets its exit status', async () => {
  const stdin = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: piped }';
  const [applied, misused, broken] = await Promise.all([
    runCli(['apply', '-f', '-', '-n', namespace, '-o', 'json', '--wait'], { stdin }),
    runCli(['apply', '-f', '-', '--prune'], { stdin }),
    runCli(['apply', '-f', 'no-such-file']),
  ]);
  expect(JSON.parse(applied.stdout)).toEqual({
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'piped', result: 'created' }],
  });
  expect([applied.status, misused.status, broken.status]).toEqual([0, 2, 1]);
});

test("a chart's repeated key, repeated object and empty password are stored as kubectl stores them", async () => {
  const secret = (name) =>
    `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\ndata:\n  pass:\n  user: YQ==\n  user: Yg==\n`;
  await kubectl(['apply', '--server-side', '-n', namespace, '-f', '-'], secret('theirs'));
  const stdin = `${secret('ours')}---\n${secret('ours')}`;
  const note = 'note: stdin:7: This key is set again on line 8, so the value here is ignored.';
  for (const flags of [['--dry-run'], []]) {
    expect(await runCli(['apply', '-f', '-', '-n', namespace, ...flags], { stdin })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(note),
    });
  }
  const stored = (name) => kubectl(['get', 'secret', name, '-n', namespace, '-o', 'jsonpath={.data}']);
  expect(await stored('ours')).toBe(await stored('theirs'));
});

test('a folder with no manifests is refused, even beside other input', async () => {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const [{ text: stdin }] = filesOf([configMap(namespace)]);
  expect(await runCli(['apply', '-f', '-', '-f', folder], { stdin })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${folder} has no .yaml, .yml or .json file. Add -R`),
  });
});

test('after a SIGKILL, running again finishes the job, and prunes what only the killed run applied', async () => {
  const inWave = (name, wave) =>
    configMap(namespace, {}, { name, annotations: { 'argocd.argoproj.io/sync-wave': String(wave) } });
  const [first, stuck, last] = ['first', 'stuck', 'last'].map(inWave);
  const stray = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace, name: 'stray' } };
  const args = ['apply', '-f', '-', '-n', namespace, '--name', 'shop', '--prune', '-o', 'json'];

  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  const write = { method: 'PATCH', path: /configmaps\/stuck/ };
  proxy.inject(write, 'hang');
  const { child, ended } = startCli(args, {
    stdin: filesOf([first, stray, stuck, last])[0].text,
    env: { KUBECONFIG: proxy.kubeconfig },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => proxy.countOpen(write), { timeout: 30_000 }).toBe(1);
  child.kill('SIGKILL');
  await ended;
  expect(child.signalCode).toBe('SIGKILL');

  const { status, stdout } = await runCli(args, { stdin: filesOf([first, stuck, last])[0].text });
  const results = Object.fromEntries(JSON.parse(stdout).objects.map(({ name, result }) => [name, result]));
  expect([status, results]).toEqual([
    0,
    { first: 'unchanged', stuck: 'created', last: 'created', stray: 'pruned' },
  ]);
  await expect(live(stray)).rejects.toMatchObject({ code: 'not-found' });
});

test('the command reads more keys and values than the server would', async () => {
  const stdin = `a: &a [${'1,'.repeat(1000)}]\nb: [${'*a,'.repeat(BUNDLE_LIMITS.nodes / 1000)}]\n`;
  expect((await runCli(['apply', '-f', '-'], { stdin })).stderr).toContain('apiVersion');
});
