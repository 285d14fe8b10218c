import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { keepRunIn } from '#test/own-folders.ts';
import { startKadastre } from './kadastre.ts';

/** Packs Kadastre, installs it into an empty folder and starts that copy, once for the whole run. */
export default async function setup() {
  const folder = await mkdtemp(join(tmpdir(), 'kadastre-e2e-'));
  keepRunIn(folder);
  const uninstall = () => rm(folder, { recursive: true, force: true });
  try {
    const stop = await serve(install(folder));
    return () => stop().then(uninstall);
  } catch (error) {
    await uninstall();
    throw error;
  }
}

function npm(...args: string[]) {
  execFileSync('npm', [...args, '--loglevel=error'], { stdio: ['ignore', 'ignore', 'inherit'] });
}

function install(folder: string) {
  npm('pack', '--pack-destination', folder);
  const archive = join(folder, readdirSync(folder)[0]);
  // Offline and with an empty cache, as the package must need nothing else.
  npm('install', archive, '--prefix', folder, '--offline', '--cache', join(folder, 'cache'), '--no-audit');
  return join(folder, 'node_modules', '.bin', 'kadastre');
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
