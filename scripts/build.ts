import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { bundleServer } from './bundle-server.ts';
import { collectInto, licencesOf } from './licences.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCE_FOLDERS = ['core', 'server', 'web', 'sandbox', 'public'];
const SOURCE_FILES = [
  'index.html',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
  'scripts/build.ts',
  'scripts/bundle-server.ts',
  'scripts/licences.ts',
];

const { values: options } = parseArgs({ options: { 'if-stale': { type: 'boolean' } } });
const outDir = join(ROOT, 'dist');
const stamp = join(outDir, '.sources');
const sources = hashSources();

if (!options['if-stale'] || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building…');
  rmSync(outDir, { recursive: true, force: true });
  const bundled = await Promise.all([bundleServer(outDir), buildWeb()]);
  writeFileSync(join(outDir, 'THIRD-PARTY-LICENSES.txt'), licencesOf(bundled.flat()));
  writeFileSync(stamp, sources);
}

/** Both builds return the files that went into them. */
async function buildWeb(): Promise<string[]> {
  const { build } = await import('vite');
  // Vite would otherwise bundle React's development build when a test runner started this.
  process.env.NODE_ENV = 'production';
  const files = new Set<string>();
  await build({
    root: ROOT,
    logLevel: 'warn',
    plugins: [collectInto(files)],
    worker: { plugins: () => [collectInto(files)] },
    build: { outDir: join(outDir, 'web'), emptyOutDir: true },
  });
  return [...files];
}

function hashSources(): string {
  const inFolders = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...SOURCE_FILES, ...inFolders].toSorted()) {
    if (/\.test\.tsx?$/.test(file) || !statSync(join(ROOT, file)).isFile()) continue;
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}
