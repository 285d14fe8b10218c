import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCE_FOLDERS = ['core', 'server', 'web', 'sandbox', 'public'];
const SOURCE_FILES = [
  'index.html',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
  'scripts/build.ts',
];

/** Bundled CommonJS packages call `require`, which a module lacks. */
const REQUIRE_BANNER = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

const { values: options } = parseArgs({
  options: { 'out-dir': { type: 'string', default: join(ROOT, 'dist') }, 'if-stale': { type: 'boolean' } },
});
const outDir = resolve(options['out-dir']);
const stamp = join(outDir, '.sources');
const sources = hashSources();

if (!options['if-stale'] || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building…');
  // Only what a build writes is removed: the folder may be any that the caller named.
  for (const name of ['.sources', 'web']) rmSync(join(outDir, name), { recursive: true, force: true });
  for (const name of existsSync(outDir) ? readdirSync(outDir) : []) {
    if (/^kadastre(-.+)?\.js$/.test(name)) rmSync(join(outDir, name));
  }
  await Promise.all([buildServer(), buildWeb()]);
  writeFileSync(stamp, sources);
}

async function buildServer(): Promise<void> {
  const { build } = await import('esbuild');
  await build({
    absWorkingDir: ROOT,
    entryPoints: { kadastre: 'server/main.ts' },
    outdir: outDir,
    chunkNames: 'kadastre-[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    banner: { js: REQUIRE_BANNER },
    logLevel: 'warning',
  });
  // Outside the package, nothing else tells Node that these files are modules.
  if (!existsSync(join(outDir, 'package.json')))
    writeFileSync(join(outDir, 'package.json'), '{ "type": "module" }\n');
}

async function buildWeb(): Promise<void> {
  const { build } = await import('vite');
  // Vite would otherwise bundle React's development build when a test runner started this.
  process.env.NODE_ENV = 'production';
  await build({ root: ROOT, logLevel: 'warn', build: { outDir: join(outDir, 'web'), emptyOutDir: true } });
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
