import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKadastre } from './kadastre.ts';

/** Builds Kadastre and starts it as a user would, once for the whole run. */
export default async function setup() {
  const outDir = await mkdtemp(join(tmpdir(), 'kadastre-e2e-'));
  const removeBuild = () => rm(outDir, { recursive: true, force: true });
  try {
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--out-dir', outDir], {
      stdio: 'inherit',
    });
    const stop = await serve(join(outDir, 'kadastre.js'));
    return () => stop().then(removeBuild);
  } catch (error) {
    await removeBuild();
    throw error;
  }
}

async function serve(program: string) {
  process.env.KADASTRE_E2E_PROGRAM = program;
  const { printed, stop } = startKadastre(['--sandbox']);
  const [link, kubeconfig] = await Promise.all([
    printed('stdout', /(http\S+)/),
    printed('stderr', /KUBECONFIG=(.+)/),
  ]);
  Object.assign(process.env, { KADASTRE_E2E_LINK: link, KADASTRE_E2E_KUBECONFIG: kubeconfig });
  return stop;
}
