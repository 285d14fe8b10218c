import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { runCli } from '#test/cli.ts';
import { access, client, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { helmIn } from '#test/helm.ts';
import { podEnvironment, startReplica } from '#test/team.ts';

const CHART = fileURLToPath(new URL('../../deploy/kadastre', import.meta.url));
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

const [namespace, shop] = await Promise.all([newNamespace(), newNamespace()]);
const run = (...args) => kubectl(['-n', namespace, ...args]);
const get = async (name) => JSON.parse(await run('get', name, '-o', 'json'));
const { helm } = await helmIn(kubeconfig, namespace);
const install = (...values) =>
  helm(['upgrade', '--install', 'kadastre', CHART, ...values.flatMap((value) => ['--set', value])]);

await kubectl(['label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted']);
await install(
  'basePath=/kadastre,clusterName=production,config.contexts.production.protected=true',
  'ingress.enabled=true,ingress.host=ops.test,ingress.tlsSecret=tls',
  // Confined, so that it cannot end the pauses of other tests.
  `expiry.enabled=true,expiry.schedule=@yearly,expiry.namespace=${shop}`,
);
afterAll(() => helm(['uninstall', 'kadastre']));

/** A stand-in for the kubelet: has the cluster admit a Pod, and lays its volumes out in a folder. */
async function admitted({ spec }) {
  const draft = JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'trial' }, spec });
  const pod = JSON.parse(
    await kubectl(['create', '-n', namespace, '--dry-run=server', '-ojson', '-f-'], draft),
  ).spec;
  const root = await mkdtemp(join(dirname(kubeconfig), 'pod-'));
  const [{ args, volumeMounts }] = pod.containers;
  const written = [];
  for (const { name, mountPath } of volumeMounts) {
    const volume = pod.volumes.find((each) => each.name === name);
    await mkdir(join(root, mountPath), { recursive: true });
    for (const { configMap, serviceAccountToken } of volume.projected?.sources ?? [volume]) {
      const files = configMap ? (await get(`configmap/${configMap.name}`)).data : {};
      if (serviceAccountToken)
        files[serviceAccountToken.path] = await run('create', 'token', pod.serviceAccountName);
      for (const [file, text] of Object.entries(files)) await writeFile(join(root, mountPath, file), text);
      written.push(...Object.keys(files));
    }
  }
  return {
    files: written.toSorted(),
    args: args.map((argument) => argument.replace('=/etc/', `=${root}/etc/`)),
    env: podEnvironment(join(root, SERVICE_ACCOUNT)),
  };
}

test("the Deployment's Pod is restricted, has no token, and its arguments serve a team", async () => {
  const { template } = (await get('deployment/kadastre')).spec;
  const { files, args, env } = await admitted(template);
  expect(files).toEqual(['ca.crt', 'config.yaml']);
  expect(template.spec.automountServiceAccountToken).toBe(false);

  const replica = await startReplica(args, env);
  onTestFinished(replica.stop);
  const [{ livenessProbe, readinessProbe }] = template.spec.containers;
  for (const { httpGet } of [livenessProbe, readinessProbe])
    expect(await replica.probe(httpGet.path)).toBe(200);
  expect((await replica.ask('')).status).toBe(401);
  expect((await replica.ask(access.token)).body.contexts).toMatchObject([
    { name: 'production', protected: true },
  ]);

  const [{ host, http }] = (await get('ingress/kadastre')).spec.rules;
  expect(args).toContain(`--public-name=${host}`);
  expect(new URL(replica.url).pathname).toBe(`${http.paths[0].path}/`);
  expect(template.metadata.labels).toMatchObject((await get('service/kadastre')).spec.selector);
});

test("the CronJob's arguments end a pause that is due, as its own service account", async () => {
  const flags = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: shop, name: 'flags' } };
  const { ref } = await deployFromGit(client, shop, [flags]);
  await pauseObject(client, refOf(flags), { for: '1s' });
  const { switches } = await pauseObject(client, ref, { for: '1s' });
  const { args, env } = await admitted((await get('cronjob/kadastre-expiry')).spec.jobTemplate.spec.template);
  await expect.poll(Date.now).toBeGreaterThan(Date.parse(switches[0].pause.until));

  const { status, stdout, stderr } = await runCli(args, { env });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('resumed (flux-object)');
  expect(stdout).toContain('resumed (flux-suspend)');
  expect(stderr).toMatch(/^warning: Could not search .*\n$/);
});

test('across the cluster, the CronJob may patch the listed kinds and create Events, and the server nothing', async () => {
  await install('expiry.enabled=true,expiry.schedule=@yearly');
  const may = (account, ...request) =>
    kubectl(['auth', 'can-i', '-A', `--as=system:serviceaccount:${namespace}:${account}`, ...request]).then(
      () => true,
      (error) => error.stdout.trim() !== 'no',
    );
  await expect.poll(() => may('kadastre-expiry', 'patch', 'deployments')).toBe(true);
  expect(await may('kadastre-expiry', 'patch', 'replicasets')).toBe(true);
  expect(await may('kadastre-expiry', 'create', 'events')).toBe(true);
  expect(await may('kadastre-expiry', 'get', 'secrets')).toBe(false);
  expect(await may('kadastre-expiry', 'delete', 'deployments')).toBe(false);
  expect(await may('kadastre', 'list', 'configmaps')).toBe(false);
});
