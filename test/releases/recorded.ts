import assert from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';

const HERE = new URL('.', import.meta.url);

export const folderOf = (release: string) => new URL(`${release}/`, HERE);

/** The namespace of the objects that a release stored. */
export const namespaceOf = (release: string) => `release-${release}`;

/** Each is a commit, and the name of a folder that `npm run record-release` made. */
export const RELEASES = readdirSync(HERE, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

export function recorded(release: string, name: string) {
  const content = JSON.parse(readFileSync(new URL(`${name}.json`, folderOf(release)), 'utf8'));
  assert(Object.keys(content).length > 0, `Nothing is recorded in ${release}/${name}.json.`);
  return content;
}
