import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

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
  const server = spawn(process.execPath, [program, '--sandbox', '--no-open', '--port', '0']);
  const ended = once(server, 'close');
  server.stderr.pipe(process.stderr);
  const [link, kubeconfig] = await Promise.race([
    Promise.all([firstMatch(server.stdout, /(http\S+)/), firstMatch(server.stderr, /KUBECONFIG=(.+)/)]),
    ended.then(() => Promise.reject(new Error('Kadastre ended before it was ready.'))),
  ]);
  Object.assign(process.env, { KADASTRE_E2E_LINK: link, KADASTRE_E2E_KUBECONFIG: kubeconfig });
  return async () => {
    server.kill();
    await ended;
  };
}

function firstMatch(input: Readable, pattern: RegExp): Promise<string> {
  return new Promise((resolve) => {
    createInterface({ input }).on('line', (line) => {
      const found = pattern.exec(line)?.[1];
      if (found) resolve(found);
    });
  });
}
