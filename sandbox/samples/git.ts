import { join } from 'node:path';
import { listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { openClone } from '#server/git/clone.ts';
import { runGit } from '#server/git/git.ts';
import { realPrograms } from '#server/render/programs.ts';
import type { Runtime } from '../controller.ts';
import { type LocalRepository, runGitSource } from '../gitops/git-source.ts';
import { FLUX_MANAGER, STAND_IN_LABEL } from '../gitops/names.ts';
import { repositoryObject } from '../gitops/repository.ts';
import { reconcileFrom } from '../gitops/stand-in.ts';
import { messageOf } from '../log.ts';
import { until } from '../until.ts';
import { applyAll, objectsOf } from '../writes.ts';
import { PRODUCTION_OVERLAY, type SampleCommit, sampleHistory } from './history.ts';
import { BUILT_SHOP } from './shop.ts';

const NAMESPACE = 'flux-system';
const CONFIG_MAP = 'stand-in-git';
const AUTHOR = { name: 'Kadastre sandbox', email: 'sandbox@kadastre.invalid' };
const DAY_SECONDS = 24 * 3600;

const CONFIG_MAP_NOTE = `The shop is deployed from the GitRepository fleet. For a Kustomization whose source is named ${CONFIG_MAP},
this ConfigMap is the repository: the path ./demo reads the key demo.yaml.
`;

/** It applies itself, and then the shop. */
const gitOpsSetup = (
  source: string,
  url: string,
  apps: string,
): string => `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: ${source}
  namespace: ${NAMESPACE}
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 5s
  url: ${JSON.stringify(url)}
  ref: { branch: main }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: flux-system
  namespace: ${NAMESPACE}
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 30s
  path: ./flux-system
  prune: true
  sourceRef: { kind: GitRepository, name: ${source} }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: ${NAMESPACE}
  labels: { ${STAND_IN_LABEL}: "true" }
spec:
  interval: 10s
  path: ./${apps}
  prune: true
  sourceRef: { kind: GitRepository, name: ${source} }
`;

const setupFor = (url: string): string => gitOpsSetup('fleet', url, PRODUCTION_OVERLAY);
const CONFIG_MAP_SETUP = gitOpsSetup(
  CONFIG_MAP,
  `https://stand-in.invalid/see-configmap-${CONFIG_MAP}`,
  'apps',
);

/** A bare repository in this folder, which accepts a push. Nothing if this machine cannot make it or build it. */
export async function makeSampleRepository(
  { signal, log }: Omit<Runtime, 'client'>,
  folder: string,
): Promise<LocalRepository | undefined> {
  const clone = join(folder, 'ops', 'fleet.git');
  const url = `file://${clone}`;
  try {
    await runGit(['init', '--bare', '--template=', '--initial-branch=main', '--object-format=sha1', clone]);
    const input = sampleHistory(setupFor(url)).map(importCommand).join('');
    await runGit(['fast-import', '--quiet'], { gitDir: clone, input });
    // The guide's commit must work for a newcomer whose git has no identity, and this author has no key.
    const settings = { 'user.name': AUTHOR.name, 'user.email': AUTHOR.email, 'commit.gpgSign': 'false' };
    for (const setting of Object.entries(settings))
      await runGit(['config', '--local', ...setting], { gitDir: clone });
    const repository = openClone(clone, url);
    await realPrograms({ signal }).kustomize(
      repository.filesAt(await repository.resolve('main')),
      PRODUCTION_OVERLAY,
    );
    return { url, clone };
  } catch (error) {
    log(
      `The sandbox has no Git repository, so lines will not lead to their source. ${messageOf(error)} ` +
        `The shop is deployed from the ConfigMap ${NAMESPACE}/${CONFIG_MAP} instead.`,
    );
    return undefined;
  }
}

/** One commit in the language of `git fast-import`, which needs no working tree, identity or signing key. */
function importCommand({ daysAgo, message, files }: SampleCommit): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const time = Math.floor(Date.now() / 1000) - daysAgo * DAY_SECONDS;
  return [
    `commit refs/heads/main\ncommitter ${AUTHOR.name} <${AUTHOR.email}> ${time} +0000\n`,
    data(`${message}\n`),
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
  ].join('');
}

/** Deploys the shop from the repository, or without one from a ConfigMap, and waits until it is applied. */
export async function bootstrapGitOps(runtime: Runtime, repository?: LocalRepository): Promise<void> {
  const { client } = runtime;
  const setup = repository ? setupFor(repository.url) : CONFIG_MAP_SETUP;
  const keys: Record<string, string> = repository
    ? { README: CONFIG_MAP_NOTE }
    : { 'flux-system.yaml': setup, 'apps.yaml': BUILT_SHOP };
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } };
  for (const object of [namespace, repositoryObject(NAMESPACE, CONFIG_MAP, keys)])
    await applyObject(client, object, { manager: 'gitops-stand-in' });
  await applyAll(client, setup, FLUX_MANAGER);
  if (repository) reconcileFrom(runtime, runGitSource(runtime, repository));

  const kustomizations = objectsOf(setup)
    .map(refOf)
    .filter(({ kind }) => kind === 'Kustomization');
  for (const ref of kustomizations) {
    await until('the sample application', async () => {
      const [ready] = listAt(await getObject(client, ref), 'status', 'conditions');
      if (stringAt(ready, 'status') !== 'True')
        throw new Error(stringAt(ready, 'message') ?? 'it was not applied');
    });
  }
}
