import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { openRepositories } from '#server/git/repositories.ts';
import { previewCommit } from '#server/operations/commit/preview.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { readSource } from '#server/operations/objects/source.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { binary, hasProgram } from '#test/binaries.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { compare, median, report, timed } from './measure.ts';

const ROUNDS = 5;
const [OVERLAYS, SERVICES] = [200, 23];
const run = promisify(execFile);

/** An overlay of 25 files: its kustomization, a patch, and a Deployment in each of the others. */
function overlay(folder: string): Record<string, string> {
  const names = Array.from({ length: SERVICES }, (_, index) => `service-${index}`);
  const env = Array.from({ length: 8 }, (_, index) => ({
    name: `SETTING_${index}`,
    value: `value-${index}`,
  }));
  const manifestOf = (name) => ({
    ...deployment(undefined, [{ name: 'api', image: `shop/${name}:1`, env }]),
    metadata: { name },
  });
  return {
    ...Object.fromEntries(names.map((name) => [`${folder}/${name}.yaml`, writeYaml(manifestOf(name))])),
    [`${folder}/patch.yaml`]:
      'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: service-0 }\nspec: { replicas: 0 }\n',
    [`${folder}/kustomization.yaml`]: writeYaml({
      resources: names.map((name) => `${name}.yaml`),
      patches: [{ path: 'patch.yaml' }],
      images: [{ name: 'shop/service-0', newTag: '2.4.0' }],
    }),
  };
}

async function measure(files: Record<string, string>) {
  const { client, kubectl, newNamespace } = clusterTools(process.env.KADASTRE_E2E_KUBECONFIG);
  const namespace = await newNamespace();
  const { repository, stop } = await deployFromRepository(client, namespace, files, {
    targetNamespace: namespace,
  });
  stop();
  const refTo = (name) => ({ apiVersion: 'apps/v1', kind: 'Deployment', namespace, name });
  await kubectl(['set', 'env', 'deploy/service-1', '-n', namespace, 'SETTING_3=hotfix']);
  const times = { first: [], further: [], build: [], diff: [] };
  for (let round = 0; round < ROUNDS; round++) {
    // A new client has no build and no tree. It has read the object, as it has when its page is open.
    const reader = { ...client, repositories: openRepositories(repository.settings.repositories) };
    await readObject(reader, refTo('service-0'));
    await readReconcilers(reader, refTo('service-0'));
    times.first.push(await timed(() => readSource(reader, refTo('service-0'))));
    times.further.push(await timed(() => readSource(reader, refTo('service-1'))));
    times.build.push(await timed(() => run(binary('kustomize'), ['build', join(repository.folder, 'apps')])));

    // With nothing built yet, as for the command. A page has the render and the trace already.
    const committer = { ...client, repositories: openRepositories(repository.settings.repositories) };
    await readObject(committer, refTo('service-1'));
    await readReconcilers(committer, refTo('service-1'));
    times.diff.push(
      await timed(async () => {
        const { proof, files: edited } = await previewCommit(committer, {
          objects: [{ ref: refTo('service-1') }],
        });
        expect([proof, edited.length]).toEqual(['exact', 1]);
      }),
    );
  }
  return times;
}

test('the source of an object and the diff of a fix, against kustomize build', async () => {
  test.skip(!hasProgram('kustomize'), 'Kustomize is not installed');
  const others = Array.from({ length: OVERLAYS - 1 }, (_, index) => overlay(`overlays/${index}`));
  const small = await measure(overlay('apps'));
  const large = await measure(Object.assign(overlay('apps'), ...others));
  compare('The first object of a source', small.first, 'kustomize build', small.build, 4);
  report(`A further object: ${median(small.further).toFixed(0)} ms`);
  compare(
    'The first object among 5,000 files and 200 overlays',
    large.first,
    'the overlay alone',
    small.first,
    1.25,
  );
  compare('A proven one-field diff', small.diff, 'kustomize build', small.build, 6);
  report(`The same among 5,000 files and 200 overlays: ${median(large.diff).toFixed(0)} ms`);
});
