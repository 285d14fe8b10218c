import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadConfig } from './load.ts';
import { settingsOf } from './schema.ts';

const folder = mkdtempSync(join(tmpdir(), 'kadastre-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  const file = join(folder, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

test('the flag comes before the variable, and that before the config folder', () => {
  const [, variable, flag] = ['kadastre/config.yaml', 'variable', 'flag'].map((name) =>
    write(name, `contexts: { ${name}: { protected: true } }`),
  );
  const env = { XDG_CONFIG_HOME: folder, KADASTRE_CONFIG: variable };
  expect(loadConfig(flag, env)).toEqual({ contexts: { flag: { protected: true } } });
  expect(Object.keys(loadConfig(undefined, env).contexts)).toEqual(['variable']);
  expect(Object.keys(loadConfig(undefined, { XDG_CONFIG_HOME: folder }).contexts)).toEqual([
    'kadastre/config.yaml',
  ]);
});

test('only a file that was named must exist, and it may be empty', () => {
  const absent = join(folder, 'absent');
  expect(loadConfig(undefined, { XDG_CONFIG_HOME: absent })).toEqual({});
  expect(() => loadConfig(absent, {})).toThrow(`Cannot read the config file ${absent}`);
  expect(settingsOf(loadConfig(write('empty', '# Nothing yet\n'), {}), 'constructor')).toEqual({});
});

test.for([
  [
    'contexts:\n  prod:\n    readonly: true',
    ':3: contexts.prod.readonly is not a setting. Known here: readOnly',
  ],
  ['contexts:\n  prod:\n    protected: always', ':3: contexts.prod.protected must be true or false'],
  ['contexts:\n  prod: readOnly', ':2: contexts.prod must be a map'],
  ['\ncontext: {}', ':2: context is not a setting'],
  ['contexts:\n  prod: {}\n  prod: {}', ':2: This key is set again on line 3'],
  ['repositories:\n  - url: https://git.test*', ':2: repositories.0.url must be an https'],
  ['repositories:\n  - url: /srv/fleet\n    clone: fleet', ':3: repositories.0.clone must be a full path'],
  ['- prod', ':1: The file must be a map'],
])('%j is refused with its place and cause', ([text, message]) => {
  const file = write('bad.yaml', text);
  expect(() => loadConfig(file, {})).toThrow(file + message);
});
