import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const LEGAL_FILE = /^(licen[cs]e|copying|notice|third-?party)/i;
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** Adds to `files` each module that Vite bundles, be it script, style or worker. */
export function collectInto(files: Set<string>): Plugin {
  return { name: 'collect-bundled-files', moduleParsed: ({ id }) => void files.add(id) };
}

/** The licence and notices of each package that one of these files belongs to. */
export function licencesOf(files: Iterable<string>): string {
  const folders = [...files].flatMap(
    (file) => PACKAGE_FOLDER.exec(file.replace(/^\0/, '').replaceAll('\\', '/'))?.[0] ?? [],
  );
  const sections = new Set([...new Set(folders)].map(sectionFor));
  return ['Kadastre bundles the packages below.', ...[...sections].toSorted()].join(
    `\n\n${'='.repeat(80)}\n`,
  );
}

function sectionFor(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json')) as Manifest;
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map(read);
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} names no licence, so it cannot be bundled.`);
    const holder = (typeof author === 'string' ? author : author?.name) ?? 'its authors';
    texts.push(`By ${holder}. The package names its licence and has no file of it.`);
  }
  return [`${name} ${version} (${license ?? 'as below'})`, ...texts].join('\n\n');
}
