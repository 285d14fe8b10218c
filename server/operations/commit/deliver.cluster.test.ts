import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { PAUSE_RECORD } from '#core/object/well-known.ts';
import { RECORD_POINTER, recordedOn } from '#core/pause/record.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { readOnlyClient } from '#server/cluster/transport/read-only.ts';
import { landObject } from '#server/operations/pause/expiry.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { hasProgram } from '#test/binaries.ts';
import { runCli, startCli } from '#test/cli.ts';
import { apply, client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { edit, live, update } from '#test/editing.ts';
import { scratchFolder } from '#test/git.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import { deliverCommit } from './deliver.ts';
import { previewCommit } from './preview.ts';

const withKustomize = test.skipIf(!hasProgram('kustomize'));
const API = 'spec.template.spec.containers[api]';
const api = (manifest) => manifest.spec.template.spec.containers[0];
const raiseMemory = (to) => (draft) => (api(draft).resources.limits.memory = to);
const listed = ({ changes }) => changes.map(({ path, after, chosen }) => [describePath(path), after, chosen]);

/** The repository that is deployed from is also the user's clone, and has a remote of its own. */
async function deploy() {
  const namespace = await newNamespace();
  const container = { name: 'api', image: 'shop/api:1', resources: { limits: { memory: '256Mi' } } };
  const app = deployment(namespace, [container], { replicas: 2, minReadySeconds: 5 });
  const settings = configMap(namespace, { colour: 'red' });
  const flux = await deployFromRepository(client, namespace, {
    'apps/app.yaml': writeYaml(app),
    'apps/settings.yaml': writeYaml(settings),
    'apps/kustomization.yaml': 'resources: [app.yaml, settings.yaml]\n',
  });
  onTestFinished(flux.stop);
  const { git, folder, repositories } = flux.repository;
  const remote = scratchFolder();
  git('init', '--bare', '--template=', remote);
  git('remote', 'add', 'origin', remote);
  git('config', 'user.name', 'Test User');
  git('config', 'user.email', 'user@example.com');
  const ref = refOf(app);
  const command = ['commit', `deploy/${ref.name}`, '-n', namespace, '--clone', folder];
  const onRemote = (...args) => git('--git-dir', remote, ...args);
  return { app, settings, ref, flux, git, remote, onRemote, command, user: { ...client, repositories } };
}

withKustomize(
  "takes the manual changes, and neither a teammate's commit, a program's value nor a default",
  async () => {
    const { app, ref, flux, user } = await deploy();
    await pauseObject(user, ref, {});
    await edit(
      app,
      (draft) => {
        delete draft.spec.minReadySeconds;
        api(draft).readinessProbe = { httpGet: { path: '/ready', port: 80 } };
      },
      { take: 'all' },
    );
    await kubectl(['set', 'env', `deploy/${ref.name}`, '-n', ref.namespace, 'MODE=safe']);
    await update('autoscaler', app, [{ op: 'replace', path: '/spec/replicas', value: 6 }]);
    const theirs = structuredClone(app);
    Object.assign(api(theirs), { image: 'shop/api:2', workingDir: '/srv' });
    // A commit's time counts in seconds, and this one is to be later than the pause.
    const [{ since }] = recordedOn(await live(app)).values();
    await expect.poll(() => Date.now() - Date.parse(since)).toBeGreaterThan(1000);
    await flux.commit({ 'apps/app.yaml': writeYaml(theirs) });

    const preview = await previewCommit(user, { objects: [{ ref }] });
    expect(listed(preview)).toEqual([
      ['spec.minReadySeconds', undefined, true],
      ['spec.replicas', 6, false],
      [`${API}.env[MODE]`, { name: 'MODE', value: 'safe' }, true],
      [`${API}.readinessProbe`, { httpGet: { path: '/ready', port: 80 } }, true],
      [`${API}.workingDir`, undefined, false],
    ]);
    expect(preview).toMatchObject({ proof: 'exact', unplaced: [], paused: true });
  },
);

withKustomize(
  'pushes what was shown, for two objects, on a branch that has moved, and tells the pause',
  async () => {
    const { app, settings, ref, flux, user, onRemote } = await deploy();
    await pauseObject(user, ref, { reason: 'OOM under load' });
    await edit(app, raiseMemory('512Mi'), { take: 'all' });
    await edit(settings, (draft) => (draft.data.colour = 'blue'), { take: 'all' });
    const objects = [{ ref }, { ref: refOf(settings) }];
    const push = ({ fingerprint }, as = user) =>
      deliverCommit(as, { objects, approved: fingerprint, push: true, untilLanded: true });
    const first = await previewCommit(user, { objects });

    await edit(app, raiseMemory('1Gi'));
    const { code, details } = await push(first).catch((error) => error);
    expect([code, details.commit.changes[0].after]).toEqual(['stale', '1Gi']);
    await expect(push(details.commit, readOnlyClient(user, 'Read-only'))).rejects.toMatchObject({
      code: 'read-only',
    });
    await expect(push(details.commit, { ...user, repositories: undefined })).rejects.toThrow(
      'no Git identity',
    );
    expect(onRemote('for-each-ref')).toBe('');

    const tip = flux.repository.commit({ README: 'Fleet\n' });
    const { branch, commit, url } = await push(details.commit);
    expect(onRemote('log', '-1', '--format=%H %P %s', branch)).toMatch(
      new RegExp(`^${commit} ${tip} .*OOM under load$`),
    );
    expect(
      onRemote('diff', '-U0', tip, branch)
        .match(/^\+ .*/gm)
        .map((line) => line.slice(1).trim()),
    ).toEqual(['memory: 1Gi', 'colour: blue']);
    expect(url).toContain(`/compare/main...${branch}`);
    const [{ for: dependents }] = recordedOn(await live(app)).values();
    expect(dependents).toMatchObject([{ untilLanded: expect.anything(), proposals: [{ branch, url }] }]);
    expect(await push(details.commit)).toMatchObject({ branch, commit });
  },
);

withKustomize('says that it would replace a commit which the reconciler has yet to apply', async () => {
  const { app, ref, flux, user } = await deploy();
  await edit(app, raiseMemory('512Mi'), { take: 'all' });
  const theirs = structuredClone(app);
  Object.assign(api(theirs), { workingDir: '/srv', resources: { limits: { memory: '300Mi' } } });
  flux.repository.commit({ 'apps/app.yaml': writeYaml(theirs) });
  expect(await previewCommit(user, { objects: [{ ref }] })).toMatchObject({
    changes: [{ before: '300Mi', after: '512Mi' }],
    warnings: [expect.stringContaining('A newer commit also changes')],
  });
});

withKustomize('proposes an edit with nothing but reads of the cluster', async () => {
  const { ref, user, onRemote } = await deploy();
  const methods = new Set();
  const request = (sent) => (methods.add(sent.method ?? 'GET'), client.request(sent));
  const objects = [{ ref, proposal: { merge: { spec: { replicas: 3 } } } }];
  const { branch } = await deliverCommit({ ...user, request }, { objects, push: true, untilLanded: true });
  expect(onRemote('show', `${branch}:apps/app.yaml`)).toContain('replicas: 3');
  expect([...methods]).toEqual(['GET']);
});

withKustomize(
  'the command commits only what it can place, and one commit survives its being killed',
  async () => {
    const { app, git, remote, onRemote, command } = await deploy();
    const run = async (...flags) => {
      const { status, stdout } = await runCli([...command, '-o', 'json', ...flags]);
      return { status, ...JSON.parse(stdout) };
    };
    expect(await run()).toMatchObject({ status: 0, proof: 'none', files: [] });
    await edit(app, raiseMemory('512Mi'), { take: 'all' });
    expect(await run('--field', '/spec/template', '--field', '/spec/replicas')).toMatchObject({
      status: 1,
      unplaced: [{ pointer: '/spec/replicas' }],
    });
    const dry = await runCli([...command, '--dry-run', '--push']);
    expect([dry.status, dry.stdout]).toEqual([0, expect.stringMatching(/^\+ +memory: 512Mi$[^]*Proven/m)]);
    expect((await runCli([...command, '--field', 'spec.replicas'])).status).toBe(2);
    expect(git('branch', '--format=%(refname:short)')).toBe('main');

    // The remote holds the push up until the command is dead, and then refuses it.
    const [hook, arrived] = [join(remote, 'hooks', 'pre-receive'), join(remote, 'arrived')];
    mkdirSync(join(remote, 'hooks'));
    const wait = 'while [ ! -e killed ] && [ -e arrived ]; do sleep 0.1; done';
    writeFileSync(hook, `#!/bin/sh\n[ -e arrived ] && exit 0\ntouch arrived\n${wait}\nexit 1\n`, {
      mode: 0o755,
    });
    const { child, ended } = startCli([...command, '--push', '--branch', 'fix']);
    await expect.poll(() => existsSync(arrived), { timeout: 60_000 }).toBe(true);
    child.kill('SIGKILL');
    await ended;
    writeFileSync(join(remote, 'killed'), '');
    const commit = git('rev-parse', 'fix');
    expect(await run('--push', '--branch', 'fix')).toMatchObject({
      status: 0,
      proof: 'exact',
      branch: 'fix',
      commit,
    });
    expect(onRemote('rev-parse', 'fix')).toBe(commit);
  },
);

withKustomize("waits under a whole reconciler's pause, whose end removes what was left out", async () => {
  const { app, ref, flux, git, user } = await deploy();
  await pauseObject(user, flux.ref, { reason: 'OOM under load' });
  await edit(app, raiseMemory('512Mi'), { take: 'all' });
  await edit(app, (draft) => (api(draft).env = [{ name: 'DEBUG', value: 'on' }]));
  const objects = [{ ref, fields: ['/spec/template/spec/containers/0/resources'] }];
  const delivery = await deliverCommit(user, { objects, push: true, untilLanded: true, removeRest: true });
  expect(delivery).toMatchObject({
    untilLanded: true,
    warnings: [],
    suggested: { message: expect.stringContaining('OOM under load') },
  });
  expect((await landObject(user, flux.ref)).landing.state).toBe('waiting');

  git('merge', '--squash', delivery.branch);
  await flux.push({});
  expect((await landObject(user, flux.ref)).resumed).toHaveLength(1);
  await flux.reconcile();
  const { env, resources } = api(await live(app));
  expect([env, resources.limits.memory]).toEqual([undefined, '512Mi']);
});

withKustomize('says that a pause outlasts the merge, and does not prolong it unasked', async () => {
  const { app, settings, ref, flux, user } = await deploy();
  await pauseObject(user, refOf(settings), { switch: 'flux-suspend', for: '1h' });
  await edit(app, raiseMemory('512Mi'), { take: 'all' });
  const push = (untilLanded) => deliverCommit(user, { objects: [{ ref }], push: true, untilLanded });
  await push(false);
  const [entry] = recordedOn(await live({ ...flux.ref, metadata: flux.ref })).values();
  expect(entry).toMatchObject({ until: expect.any(String), for: [{ kind: 'ConfigMap' }] });
  expect((await push(true)).warnings).toContainEqual(expect.stringContaining('stays paused for longer'));
});

withKustomize(
  'the command starts from a pinned tag, and says that a merge does not end the pause',
  async () => {
    const { app, ref, flux, git, onRemote, command, user } = await deploy();
    git('tag', 'v1');
    const { url, first } = flux.repository;
    const { namespace, name, ...type } = flux.sourceRef;
    const spec = { interval: '1h0m0s', url, ref: { tag: 'v1' } };
    await apply('test', { ...type, metadata: { namespace, name }, spec });
    await flux.push({ README: 'Past the tag\n' });
    await pauseObject(user, ref, {});
    await edit(app, raiseMemory('512Mi'), { take: 'all' });

    expect((await runCli([...command, '--until-landed'])).status).toBe(2);
    await runCli([...command, '--push', '--branch=fix']);
    const [{ for: proposed }] = recordedOn(await live(app)).values();
    expect(proposed.map(({ untilLanded, proposals }) => [untilLanded, proposals])).toMatchObject([
      [undefined, [{ branch: 'fix' }]],
    ]);

    const { status, stdout, stderr } = await runCli([...command, '--push', '--until-landed', '--branch=fix']);
    expect([status, onRemote('rev-parse', 'fix^')]).toEqual([0, first]);
    expect(stderr).toContain('A merge alone will not deploy it');
    expect(stdout).toContain('The pause ends once the reconciler follows a revision with this fix');
    const [{ for: dependents }] = recordedOn(await live(app)).values();
    expect(dependents).toMatchObject([{ untilLanded: expect.anything(), proposals: [{ branch: 'fix' }] }]);
  },
);

withKustomize(
  'a push names its branch in the pause and moves no end, and stands if that is refused',
  async () => {
    const { app, ref, user, onRemote } = await deploy();
    await pauseObject(user, ref, { for: '1h' });
    await edit(app, raiseMemory('512Mi'), { take: 'all' });
    onTestFinished(() => kubectl(['delete', `deploy/${ref.name}`, '-n', ref.namespace, '--wait=false']));
    const past = '2020-01-01T00:00:00.000Z';
    const record = (await live(app)).metadata.annotations[PAUSE_RECORD];
    const value = record.replaceAll(/"until":"[^"]*"/g, `"until":"${past}"`);
    await update('kadastre-pause', app, [{ op: 'replace', path: RECORD_POINTER, value }]);
    const push = (branch) => deliverCommit(user, { objects: [{ ref }], push: true, branch });
    const pauses = async () => [...recordedOn(await live(app)).values()];

    expect((await push('fix')).warnings).toEqual([]);
    const noted = await pauses();
    expect(noted).toMatchObject([{ until: past, for: [{ until: past, proposals: [{ branch: 'fix' }] }] }]);

    const { namespace } = ref;
    await webhooks.validating({ namespace, resources: ['deployments'], operations: ['UPDATE'] }, () => ({
      deny: { code: 403, message: 'frozen' },
    }));
    const { warnings, commit } = await push('refused');
    expect(warnings).toContainEqual(expect.stringMatching(/was not told of the branch\. .*frozen/));
    expect([onRemote('rev-parse', 'refused'), await pauses()]).toEqual([commit, noted]);
  },
);

withKustomize(
  'the command makes a wider edit only if allowed, and in the base only with --shared',
  async () => {
    const namespace = await newNamespace();
    const overlay = 'resources: [../base]\n';
    const files = {
      'base/kustomization.yaml': 'configMapGenerator:\n  - name: flags\n    literals:\n      - mode=calm\n',
      'apps/kustomization.yaml': overlay,
      'staging/kustomization.yaml': overlay,
    };
    const flux = await deployFromRepository(client, namespace, files, { targetNamespace: namespace });
    onTestFinished(flux.stop);
    const { git, folder } = flux.repository;
    git('config', 'user.name', 'Test User');
    git('config', 'user.email', 'user@example.com');
    const [flags] = /\S+flags\S+/.exec(await kubectl(['get', 'cm', '-n', namespace, '-o', 'name']));
    await kubectl(['patch', flags, '-n', namespace, '-p', '{"data":{"mode":"wild"}}']);
    const run = (...more) => runCli(['commit', flags, '-n', namespace, '--clone', folder, ...more]);

    expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('with --wider') });
    expect(git('branch', '--format=%(refname:short)')).toBe('main');
    expect((await run('--wider', '--branch=own')).status).toBe(0);
    expect(git('diff', '--name-only', 'main', 'own')).toBe('apps/kustomization.yaml');
    expect(await run('--shared', '--branch=all')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('In staging'),
    });
    expect(git('diff', '--name-only', 'main', 'all')).toBe('base/kustomization.yaml');
  },
);
