import { readFile } from 'node:fs/promises';
import { hasProgram } from '#test/binaries.ts';
import { scratchFolder } from '#test/git.ts';
import { startGitea } from '#test/gitea.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { pageUrl } from '#web/api/links.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

const overlay = (tag) => `resources: [../base]
images:
  - name: shop/api
    newTag: ${tag} # Set by the release job
`;

const settings = (name) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
  mode: calm
`;

const FILES = {
  'base/kustomization.yaml': 'resources: [api.yaml, flags.yaml, limits.yaml]\n',
  'base/flags.yaml': settings('flags'),
  'base/limits.yaml': settings('limits'),
  'base/api.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: { app: api }
  template:
    metadata:
      labels: { app: api }
    spec:
      containers:
        - name: api
          image: shop/api
`,
  'apps/kustomization.yaml': overlay('v1'),
  'staging/kustomization.yaml': overlay('v1'),
};

const press = (within, name) => within.getByRole('button', { name }).click();

async function downloadedDiff(page, panel) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(panel, 'Download the diff')]);
  return download.path();
}

test('a hotfix goes through a pull request on Gitea, and its pause ends with no rollout @slow', async ({
  page,
  cluster,
  kubectl,
  namespace,
  serveAnother,
}) => {
  test.skip(!hasProgram('gitea'));
  test.slow();
  const gitea = await startGitea();
  const editor = editorOn(page);
  const panel = page.getByRole('dialog', { name: 'Commit this fix' });
  const read = async (name) =>
    JSON.parse(await kubectl(['-n', namespace, 'get', name, '-o', 'json', '--show-managed-fields']));
  const replicaSets = async () => (await read('replicasets')).items.map(({ metadata }) => metadata.name);
  let git;
  try {
    git = await deployFromRepository(cluster.client, namespace, FILES, { targetNamespace: namespace }, gitea);

    await test.step('break', async () => {
      await git.commit({ 'apps/kustomization.yaml': overlay('v2-broken') });
      git.repository.git('remote', 'add', 'origin', gitea.url);
      git.repository.git('-c', `include.path=${gitea.gitConfig}`, 'push', 'origin', 'main');
      // Gitea takes note of a first push some time after it.
      await expect.poll(() => gitea.api('/repos/ops/fleet')).toMatchObject({ empty: false });
      const config = JSON.stringify({ repositories: [{ url: gitea.url }] });
      await serveAnother({ config, env: { GIT_CONFIG_GLOBAL: gitea.gitConfig } });
      await editor.open({ apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: 'api' });
    });

    await test.step('pause and fix', async () => {
      await editor.replace('api:v2-broken', 'api:v3');
      await press(editor.review, 'Take from Flux');
      await editor.review.getByRole('textbox', { name: 'Reason' }).fill('v2 cannot be pulled');
      await press(editor.review, 'Pause Flux for this object, then apply');
      await expect(editor.review).toBeHidden();
      await kubectl(['-n', namespace, 'rollout', 'status', 'deploy/api']);
    });
    const fixed = { spec: (await read('deploy/api')).spec, replicaSets: await replicaSets() };

    await test.step('push', async () => {
      await press(page.getByRole('complementary', { name: 'Written' }), 'Commit this fix…');
      await expect(panel).toContainText('To ops/fleet, on a new branch from main.');
      await expect(panel.getByRole('figure')).toHaveAccessibleName('apps/kustomization.yaml');
      await expect(panel.getByRole('figure')).toContainText('+ newTag: v3 # Set by the release job');
      await expect(panel).toContainText('Proven.');
      await expect(panel.getByRole('textbox', { name: 'Commit message' })).toHaveValue(/v2 cannot be pulled/);
      await expect(panel.getByRole('checkbox', { name: 'Resume once this is merged' })).toBeChecked();
      await panel.getByRole('textbox', { name: 'Branch' }).fill('fix/api');
      await panel.getByRole('button', { name: 'Push, for a pull request' }).dblclick();
      await expect(panel).toContainText('The pause ends by itself after the merge.');
    });

    await test.step('open and squash-merge the pull request', async () => {
      const opening = page.context().waitForEvent('page');
      await panel.getByRole('link', { name: 'Open the pull request' }).click();
      const forge = await opening;
      await expect(forge.locator('body')).toContainText('newTag: v3');
      await forge.close();
      await press(panel, 'Close');
      await expect(page.getByRole('region', { name: 'Reconcilers' })).toContainText('fix/api');

      await gitea.api('/repos/ops/fleet/pulls', { base: 'main', head: 'fix/api', title: 'Release v3' });
      const commits = await gitea.api('/repos/ops/fleet/pulls/1/commits');
      expect(commits.map(({ commit }) => commit.author.name)).toEqual(['Test Operator']);
      expect(JSON.stringify(await read('deploy/api'))).toContain('kadastre/paused');
      // Gitea refuses until it has looked for conflicts.
      await expect(() => gitea.api('/repos/ops/fleet/pulls/1/merge', { Do: 'squash' })).toPass();
      await git.fetch();
    });

    await test.step('see the pause end', async () => {
      await expect(page.getByRole('button', { name: 'Pause Flux for this object' })).toBeVisible({
        timeout: 90_000,
      });
      await expect.poll(async () => JSON.stringify(await read('deploy/api'))).not.toContain('kadastre');
      await git.reconcile();
      await editor.expectOwner('api:v3', 'Flux');
      expect({ spec: (await read('deploy/api')).spec, replicaSets: await replicaSets() }).toEqual(fixed);
    });
  } finally {
    git?.stop();
    await gitea.stop();
  }
});

test(
  'changes of two objects are ticked into one diff, in the overlay or the base',
  { tag: '@slow' },
  async ({ page, cluster, kubectl, namespace, serveAnother }) => {
    const git = await deployFromRepository(cluster.client, namespace, FILES, { targetNamespace: namespace });
    const panel = page.getByRole('dialog', { name: 'Commit this fix' });
    const edit = panel.getByRole('region', { name: 'The edit' });
    const patch = (name, data) =>
      kubectl(['-n', namespace, 'patch', 'cm', name, '--type=merge', '-p', JSON.stringify({ data })]);
    try {
      await patch('flags', { mode: 'wild', debug: 'everything' });
      await patch('limits', { mode: 'strict' });
      const origin = await serveAnother({
        config: JSON.stringify(git.repository.settings),
        flags: ['--read-only'],
      });
      await page.goto(origin + pageUrl(cluster.client.context, 'manual-changes', namespace));
      await press(page.getByRole('region', { name: `ConfigMap ${namespace}/flags` }), 'Commit this fix…');
      await expect(edit).toContainText('everything');
      await panel.getByRole('checkbox', { name: 'data.debug' }).uncheck();
      await panel.getByRole('checkbox', { name: `ConfigMap ${namespace}/limits` }).check();
      await expect(edit).toContainText('strict');
      await expect(edit).not.toContainText('everything');
      await expect(edit).toContainText('Proven.');
      await expect(edit.getByRole('figure', { name: 'base/' })).toHaveCount(0);
      await expect(panel.getByRole('button', { name: 'Push, for a pull request' })).toBeDisabled();

      await press(edit, 'Change the base instead');
      await expect(edit).toContainText(/This changes more.*staging/);
      git.repository.git('apply', await downloadedDiff(page, panel));
      expect(git.repository.git('diff', '--name-only')).toBe('base/flags.yaml\nbase/limits.yaml');
    } finally {
      git.stop();
    }
  },
);

test(
  'a user who may not write proposes an edit, which is proven again if Git has moved',
  { tag: '@slow' },
  async ({ page, cluster, kubectl, namespace, serveAnother }) => {
    const git = await deployFromRepository(cluster.client, namespace, FILES, { targetNamespace: namespace });
    const editor = editorOn(page);
    const panel = page.getByRole('dialog', { name: 'Propose in Git' });
    const stored = () => kubectl(['-n', namespace, 'get', 'deploy/api', '-o', 'jsonpath={.spec}']);
    try {
      const before = await stored();
      const remote = scratchFolder();
      git.repository.git('init', '--bare', '--template=', remote);
      git.repository.git('remote', 'add', 'origin', remote);
      git.repository.git('config', 'user.name', 'Test Operator');
      git.repository.git('config', 'user.email', 'ops@example.com');
      const pushed = () => git.repository.git('--git-dir', remote, 'for-each-ref', '--format=%(subject)');

      const { kubeconfig } = await cluster.userWith([
        { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
      ]);
      await serveAnother({ kubeconfig, config: JSON.stringify(git.repository.settings) });
      await editor.open({ apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: 'api' });
      await editor.replace('api:v1', 'api:v4');
      await expect(editor.review).toContainText('You can still propose your change in Git.');
      await press(editor.review, 'Propose in Git…');
      await expect(panel).toContainText('Proven.');
      expect(await readFile(await downloadedDiff(page, panel), 'utf8')).toContain('+    newTag: v4 # Set by');

      await panel.getByRole('textbox', { name: 'Commit message' }).fill('Release v4');
      await page.keyboard.press('Escape');
      await press(editor.review, 'Propose in Git…');
      await expect(panel.getByRole('textbox', { name: 'Commit message' })).toHaveValue('Release v4');

      await git.push({ 'apps/kustomization.yaml': overlay('v1').replace('release job', 'new job') });
      await press(panel, 'Push, for a pull request');
      await expect(panel.getByRole('figure')).toContainText('+ newTag: v4 # Set by the new job');
      await expect(panel).toContainText('Nothing was committed. Review it again.');
      expect(pushed()).toBe('');
      await press(panel, 'Push, for a pull request');
      await expect(panel).toContainText('Pushed.');
      expect(pushed()).toBe('Release v4');
      expect(await stored()).toBe(before);
    } finally {
      git.stop();
    }
  },
);
