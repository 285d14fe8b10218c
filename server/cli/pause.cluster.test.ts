import { expect, test } from 'vitest';
import { injectSidecar } from '#test/admission.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, newNamespace, webhooks } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';

test('pause and resume say what is in force afterwards', async () => {
  const namespace = await newNamespace();
  await deployFromGit(client, namespace, [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'a' } },
  ]);
  const kadastre = (...args) => runCli([...args, '-n', namespace]);

  const paused = await kadastre('pause', 'cm/a', '--reason', 'hotfix');
  expect(paused).toMatchObject({ status: 0, stderr: '' });
  expect(paused.stdout).toMatch(
    /: Flux for this object is paused by \S+ since \S+ \(flux-object\): "hotfix"\n$/,
  );

  const resumed = await kadastre('resume', 'cm/a', '-o', 'json');
  expect(JSON.parse(resumed.stdout).switches.map(({ pause }) => pause)).toEqual([undefined, undefined]);
  await kadastre('pause', 'cm/a');
  expect((await kadastre('resume', 'cm/a')).stdout).toBe(`ConfigMap ${namespace}/a: resumed (flux-object)\n`);
  expect((await kadastre('resume', 'cm/a')).stdout).toBe(`ConfigMap ${namespace}/a: not paused\n`);

  expect(await kadastre('pause', 'cm/git')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Nothing can be paused'),
  });
});

test('the pause of a rollout is not called a pause of its Deployment', async () => {
  const namespace = await newNamespace();
  const { metadata } = await apply('git', deployment(namespace, undefined, { paused: false, replicas: 0 }));
  const { stdout } = await runCli([
    'pause',
    `deploy/${metadata.name}`,
    '-n',
    namespace,
    '--switch=deployment',
  ]);
  expect(stdout).toContain('The rollout of this Deployment is paused');
});

test('a timed pause says what ends it, and --expired ends it', async () => {
  const namespace = await newNamespace();
  await deployFromGit(client, namespace, []);
  const kadastre = (...args) => runCli([...args, '-n', namespace]);

  expect((await kadastre('pause', 'kustomization/apps', '--for', 'soon')).status).toBe(2);
  const paused = await kadastre('pause', 'kustomization/apps', '--for', '1s');
  expect(paused.stdout).toContain(' until ');
  expect(paused.stderr).toContain('nobody watching');
  await expect
    .poll(async () => (await kadastre('resume', '--expired')).stdout, { timeout: 30_000 })
    .toContain('resumed (flux-suspend)');
});

test('a resume that admission would add a sidecar to needs --yes', async () => {
  const namespace = await newNamespace();
  const { metadata } = await apply('git', deployment(namespace));
  await webhooks.mutating({ namespace, resources: ['deployments'] }, injectSidecar);
  const resume = (...flags) => runCli(['resume', `deploy/${metadata.name}`, '-n', namespace, ...flags]);
  expect(await resume()).toMatchObject({ status: 1, stderr: expect.stringMatching(/sidecar.*--yes/) });
  expect(await resume('--yes')).toMatchObject({ status: 0, stderr: expect.stringContaining('sidecar') });
});
