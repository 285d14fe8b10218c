import { expect, test } from 'vitest';
import {
  matchRepository,
  parseRepositoryUrl,
  repositoryKey,
  repositoryName,
  withoutCredentials,
} from './url.ts';

test.for([
  ['github.com/ops/fleet', 'https://GitHub.com/ops/fleet.git/', 'git@github.com:ops/fleet.git'],
  [
    'github.com/ops/fleet',
    'https://token@github.com:443/ops/fleet',
    'ssh://git@ssh.github.com:443/ops/fleet',
  ],
  ['git.test/a/b/c', 'http://git.test/a/b/c?token=1', 'ssh://git@git.test:2222/a/b/c.git'],
  ['dev.azure.com/o/p/r', 'https://o@dev.azure.com/o/p/_git/r', 'git@ssh.dev.azure.com:v3/o/p/r'],
  ['/srv/my fleet', 'file:///srv/my fleet/.git', '/srv/my fleet'],
])('every form of %s has one key', ([key, ...forms]) => {
  expect(forms.map(repositoryKey)).toEqual([key, key]);
});

test('two servers on one host are two repositories', () => {
  expect(repositoryKey('https://git.test:8443/a')).not.toBe(repositoryKey('https://git.test/a'));
});

test.for([
  ['https://me:secret@git.test/a', 'https://git.test/a'],
  ['https://secret@git.test/a', 'https://git.test/a'],
  ['https://me:se@cr/et#@git.test/a', 'https://git.test/a'],
  ['https://git.test/a?private_token=secret', 'https://git.test/a'],
  ['ssh://git:secret@git.test/a', 'ssh://git@git.test/a'],
  ['git@git.test:a/@b', 'git@git.test:a/@b'],
  ['https://git.test:8443/a/@b', 'https://git.test:8443/a/@b'],
])('%s is shown as %s', ([url, shown]) => {
  expect(withoutCredentials(url)).toBe(shown);
});

test.for([
  '',
  '--upload-pack=program',
  'ext::program',
  'fd::3',
  'ftp://git.test/a',
  'ssh://-oProxyCommand=program/a',
  'ssh://-oProxyCommand@git.test/a',
  '-user@git.test:a',
  'git.test:-a',
  'git.test:a;program',
  'https://git.test/a\nhost=other.test',
  'https://git.test/a%0ahost=other.test',
  'https://git.test/ops/../other/a',
  'https://git.test/ops/%2E%2e/other/a',
  'https://git.test\\.other.test/a',
  '../fleet',
])('%j is no URL to fetch from', (url) => {
  expect(parseRepositoryUrl(url)).toBeUndefined();
  expect(matchRepository('*', url)).toBeUndefined();
});

test.for([
  ['git@git.test:ops/fleet.git', 'https://git.test/ops/fleet', 'git@git.test:ops/fleet.git'],
  ['git@git.test:ops/*', 'https://git.test/ops/fleet', 'git@git.test:ops/fleet'],
  ['https://git.test/ops/*', 'http://git.test/ops/fleet', 'https://git.test/ops/fleet'],
  ['https://git.test/*', 'https://secret@git.test/ops/fleet.git', 'https://git.test/ops/fleet.git'],
  ['https://git.test/ops/*', 'https://git.test/ops-other/fleet', undefined],
  ['https://git.test/ops/*', 'https://git.test/ops/../other', undefined],
  ['https://git.test/ops/fleet', 'https://git.test/ops/fleet2', undefined],
  ['https://git.test/*', 'https://git.test@other.test/a', undefined],
  ['https://git.test*', 'https://git.test.other.test/a', undefined],
  ['*', 'file:///srv/fleet', undefined],
])('with %s connected, %s is fetched from %s', ([pattern, url, from]) => {
  expect(matchRepository(pattern, url)).toBe(from);
});

test('a repository is called by the end of its path', () => {
  expect(repositoryName('ssh://git@git.test/group/ops/fleet.git')).toBe('ops/fleet');
});
