import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { binary } from '#test/binaries.ts';
import { filesOf } from '#test/bundles.ts';
import { runCli } from '#test/cli.ts';
import { client, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';

test('-k applies what kubectl -k does, and says why it cannot', async () => {
  const namespace = await newNamespace();
  const [folder, empty] = await Promise.all([1, 2].map(() => mkdtemp(join(dirname(kubeconfig), 'overlay-'))));
  const generator = 'namePrefix: shop-\nconfigMapGenerator: [{ name: settings, literals: [a=1] }]';
  await writeFile(join(folder, 'kustomization.yaml'), generator);
  const apply = (path, PATH = dirname(binary('kubectl'))) =>
    runCli(['apply', '-k', path, '-n', namespace], { env: { PATH } });
  const [applied, broken, missing] = await Promise.all([apply(folder), apply(empty), apply(folder, empty)]);
  expect(applied).toMatchObject({ status: 0, stdout: expect.stringMatching(/created .*shop-settings-/) });
  expect(await kubectl(['diff', '--server-side', '-k', folder, '-n', namespace])).toBe('');
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringMatching(/failed: .*kustomization.yaml/) });
  expect(missing).toMatchObject({ status: 1, stderr: expect.stringMatching(/needs kustomize or kubectl/) });
});

test('a plan says that Flux will put its field back', async () => {
  const namespace = await newNamespace();
  const map = (a) => configMap(namespace, { a }, { name: 'held' });
  await deployFromGit(client, namespace, [map('1')]);
  const [{ text: stdin }] = filesOf([map('2')]);
  const { stdout } = await runCli(['apply', '-f', '-', '--dry-run', '--force-conflicts'], { stdin });
  expect(stdout).toMatch(/forecast \(reverted\): .*Kustomization/);
});

test('a plan does not warn of the bundle itself', async () => {
  const namespace = await newNamespace();
  const apply = (a, ...flags) => {
    const [{ text: stdin }] = filesOf([configMap(namespace, { a }, { name: 'own' })]);
    return runCli(['apply', '-f', '-', ...flags], { stdin });
  };
  await apply('old');
  const { stdout } = await apply('new', '--dry-run');
  expect(stdout).toContain('+ new');
  expect(stdout).not.toContain('forecast');
});
