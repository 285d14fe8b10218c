import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { binary } from '#test/binaries.ts';

const commands = () => dirname(process.env.KADASTRE_E2E_PROGRAM!);
const installed = (...path) => join(commands(), '..', 'kadastre', ...path);

test('kubectl finds the installed copy as a plugin', () => {
  const env = {
    PATH: [commands(), dirname(process.execPath)].join(delimiter),
    KUBECONFIG: process.env.KADASTRE_E2E_KUBECONFIG,
    KADASTRE_CONFIG: devNull,
  };
  const printed = execFileSync(binary('kubectl'), ['kadastre', 'blame', 'deploy/checkout'], { env });
  expect(String(printed)).toContain('Flux');
});

test('the package holds the build, the manual and the licences of what it bundles', () => {
  expect(readdirSync(installed())).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'package.json']);
  const licences = readFileSync(installed('dist', 'THIRD-PARTY-LICENSES.txt'), 'utf8');
  // One each of the server, the page, the editor and the fonts.
  for (const name of ['express', 'react', 'monaco-editor', '@fontsource-variable/inter']) {
    expect(licences).toMatch(new RegExp(`^${name} [\\d.]+ \\(`, 'm'));
  }
  expect(licences).toContain('SIL OPEN FONT LICENSE');
});

test('the scripts that every page waits for are under 250 kB', () => {
  const web = (file) =>
    readFileSync(join(dirname(realpathSync(process.env.KADASTRE_E2E_PROGRAM!)), 'web', file));
  const scripts = String(web('index.html')).match(/assets\/[^"]+\.js/g);
  const size = scripts.reduce((sum, script) => sum + gzipSync(web(script)).length, 0);
  expect(size).toBeLessThan(250_000);
});
