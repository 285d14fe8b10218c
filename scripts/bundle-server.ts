import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Bundled CommonJS packages call `require`, which a module lacks. */
const REQUIRE_BANNER = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

/** Writes the command, `kadastre.js`, and returns the files that went into it. */
export async function bundleServer(outDir: string): Promise<string[]> {
  const { build } = await import('esbuild');
  const { metafile } = await build({
    metafile: true,
    absWorkingDir: ROOT,
    entryPoints: { kadastre: 'server/main.ts' },
    outdir: outDir,
    chunkNames: 'kadastre-[name]-[hash]',
    bundle: true,
    splitting: true,
    // V8 keeps the text in memory, at two bytes a character if one comment is not ASCII. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    banner: { js: REQUIRE_BANNER },
    logLevel: 'warning',
  });
  // Copied out of the package, as into an image, these files have nothing else to say that they are modules.
  writeFileSync(join(outDir, 'package.json'), '{ "type": "module" }\n');
  return Object.keys(metafile.inputs).map((file) => resolve(ROOT, file));
}
