import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test } from '@playwright/test';
import { type ControlPlane, startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { until } from '#sandbox/until.ts';
import { compare, timed } from './measure.ts';

const ROUNDS = 3;
const run = promisify(execFile);
const folder = join(process.env.KADASTRE_CORPUS ?? '', 'kube-prometheus');

async function onEmptyCluster(install: (plane: ControlPlane) => Promise<unknown>): Promise<number> {
  const plane = await startControlPlane(() => {}, { controllers: false });
  return timed(() => install(plane)).finally(() => plane.stop());
}

async function withKubectl({ binaries, kubeconfig }: ControlPlane): Promise<void> {
  const kubectl = (...args: string[]): Promise<unknown> =>
    run(join(binaries, 'kubectl'), [
      `--kubeconfig=${kubeconfig}`,
      `--cache-dir=${kubeconfig}.cache`,
      ...args,
    ]);
  await kubectl('apply', '--server-side', '-f', join(folder, 'setup'));
  await until('the definitions', () => kubectl('wait', '--for=condition=Established', 'crd', '--all'));
  await kubectl('apply', '--server-side', '-f', folder);
}

function withKadastre({ kubeconfig }: ControlPlane): Promise<unknown> {
  return run(process.execPath, [
    process.env.KADASTRE_E2E_PROGRAM ?? '',
    '--kubeconfig',
    kubeconfig,
    'apply',
    '-R',
    '-f',
    folder,
  ]);
}

test("kube-prometheus on an empty cluster, against kubectl's three steps", async () => {
  test.skip(!process.env.KADASTRE_CORPUS, 'KADASTRE_CORPUS must name a folder with kube-prometheus');
  test.setTimeout(600_000);
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    theirs.push(await onEmptyCluster(withKubectl));
    ours.push(await onEmptyCluster(withKadastre));
  }
  compare('kadastre apply', ours, "kubectl's three steps", theirs, 0.7);
});
