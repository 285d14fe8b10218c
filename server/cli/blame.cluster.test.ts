import { beforeAll, expect, test, vi } from 'vitest';
import { apply, client, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { run } from './program.ts';

let namespace: string;
beforeAll(async () => {
  namespace = await newNamespace();
});

async function blame(...args: string[]) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await run(['blame', ...args, '-n', namespace, '--kubeconfig', kubeconfig]);
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

/** The label of the run that each line of YAML is in. */
function labelsOf(output: string) {
  const labels = {};
  let label = '';
  for (const [, name, bar, line] of output.matchAll(/^ *(.*?) ([│┊ ]) +\d+ {2} *(.*)$/gm)) {
    label = bar === ' ' ? '' : name || label;
    labels[line] = label;
  }
  return labels;
}

const configMap = (name, metadata, data?) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace, ...metadata },
  ...(data && { data }),
});

test('items of a set, a shared label and awkward keys each show their own owners', async () => {
  const labels = { 'example.org/a.b': 'both' };
  await apply('one', configMap('shared', { labels, finalizers: ['example.org/one'] }));
  await apply(
    'two',
    configMap('shared', { labels, finalizers: ['example.org/two'] }, { bell: '\x07\x1b[2J' }),
  );
  const output = await blame('cm/shared');
  expect(labelsOf(output)).toMatchObject({
    'name: shared': '',
    '- example.org/one': 'one',
    '- example.org/two': 'two',
    'example.org/a.b: both': 'one +1',
    'bell: "\\u0007\\u001b[2J"': 'two',
  });
  expect(output).toContain('shared by one and two.');
  expect(output).not.toContain('\x1b');
});

test("an env var in another's container, atomic values, defaults and subresources", async () => {
  const deployment = (spec) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'api', namespace },
    spec,
  });
  const container = { name: 'main', image: 'api:1', args: ['serve'], env: [{ name: 'A', value: 'a' }] };
  await apply(
    'kustomize-controller',
    deployment({
      replicas: 1,
      selector: { matchLabels: { app: 'api' } },
      template: { metadata: { labels: { app: 'api' } }, spec: { containers: [container] } },
    }),
  );
  await apply(
    'helm',
    deployment({ template: { spec: { containers: [{ name: 'main', env: [{ name: 'B', value: 'b' }] }] } } }),
  );
  await kubectl(['scale', 'deploy/api', '--replicas=2', '-n', namespace]);
  expect(labelsOf(await blame('deploy', 'api'))).toMatchObject({
    'image: api:1': 'Flux',
    'value: a': 'Flux',
    'value: b': 'Helm',
    '- serve': 'Flux · whole list',
    'matchLabels:': 'Flux · whole map',
    'dnsPolicy: ClusterFirst': 'no owner',
    'containers:': '',
  });
  expect(await blame('deploy/api')).toMatch(/^kubectl scale +1 {2}kubectl \(Update, scale/m);
});

test('one name as Apply, Update and status', async () => {
  const spec = { ports: [{ port: 80 }], type: 'LoadBalancer' };
  await apply('same', { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web', namespace }, spec });
  const patch = (body, ...flags) =>
    kubectl([
      'patch',
      'svc/web',
      '-n',
      namespace,
      '--field-manager=same',
      '--type=merge',
      '-p',
      JSON.stringify(body),
      ...flags,
    ]);
  await patch({ metadata: { annotations: { 'example.org/a.b': 'x' } } });
  await patch(
    { status: { loadBalancer: { ingress: [{ hostname: 'web.example.org' }] } } },
    '--subresource=status',
  );
  const output = await blame('svc/web');
  expect(labelsOf(output)).toMatchObject({
    'type: LoadBalancer': 'same',
    'example.org/a.b: x': 'same',
    '- hostname: web.example.org': 'same · whole list',
  });
  expect(output).toMatch(/same \(Apply, .*same \(Update, status, /);
  expect(output).toMatch(/same \(Update, \d/);
});

test('a Secret shows owners and no value', async () => {
  const metadata = { name: 'key', namespace };
  await apply('one', { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token: 'hunter2' } });
  const output = await blame('secret/key');
  expect(labelsOf(output)).toMatchObject({ 'token: <hidden>': 'one' });
  expect(output).not.toMatch(/hunter2|aHVudGVyMg/);
});

test('-o json is the reply of GET object', async () => {
  await apply('one', configMap('plain', {}, { a: 'b' }));
  const view = await readObject(client, { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'plain' });
  expect(JSON.parse(await blame('cm/plain', '-o', 'json'))).toEqual(view);
});
